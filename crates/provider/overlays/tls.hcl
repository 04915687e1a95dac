# Keys and certificates have the right form and no meaning.
provider "tls" {
  no_api = true
  shapes = {
    "id *_fingerprint"            = hex(40)
    "*algorithm"                  = "RSA"
    cert_pem                      = pem("CERTIFICATE")
    cert_request_pem              = pem("CERTIFICATE REQUEST")
    private_key_pem               = pem(lookup({ RSA = "RSA PRIVATE KEY", ECDSA = "EC PRIVATE KEY" }, algorithm, "PRIVATE KEY"))
    private_key_pem_pkcs8         = pem("PRIVATE KEY")
    private_key_openssh           = pem("OPENSSH PRIVATE KEY")
    public_key_pem                = pem("PUBLIC KEY")
    public_key_openssh            = "${lookup({ ED25519 = "ssh-ed25519", ECDSA = "ecdsa-sha2-nistp256" }, algorithm, "ssh-rsa")} AAAA${hex_to_base64(hex(96))}\n"
    public_key_fingerprint_md5    = join(":", [for _ in range(16) : hex(2)])
    public_key_fingerprint_sha256 = "SHA256:${trimsuffix(hex_to_base64(hex(64)), "=")}"
    validity_end_time             = invented(timeadd(local.now, "${validity_period_hours}h"))
  }
}

resource "tls_self_signed_cert" "tls_locally_signed_cert" {
  fill = { id = digits(38) }
}
