provider "local" {
  no_api = true
}

resource "local_file" "local_sensitive_file" {
  fill = {
    "id content_sha1"    = sha1(content)
    content_md5          = md5(content)
    content_sha256       = sha256(content)
    content_sha512       = sha512(content)
    content_base64sha256 = base64sha256(content)
    content_base64sha512 = base64sha512(content)
  }
}

data "local_file" "local_sensitive_file" {
  fill = {
    content        = try(file(filename), "stand-in ${hex(8)}\n")
    content_base64 = try(filebase64(filename), base64encode(content))
  }
}
