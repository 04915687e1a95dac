provider "random" {
  no_api = true
  locals = {
    lower   = "abcdefghijklmnopqrstuvwxyz"
    upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    numeric = "0123456789"
    special = "!@#$%&*()-_=+[]{}<>:?"
  }
}

resource "*" {
  replace_if = { keepers = !known(new) || without_nulls(old) != without_nulls(new) }
}

resource "random_string" "random_password" {
  # `number` is the older name of `numeric`: each follows the other.
  plan = {
    "number numeric" = coalesce(written.numeric, written.number, true)
  }
  replace_if = { "number numeric" = true }
  fill = {
    result = join("", shuffled(split("", join("", [
      text_from(local.lower, min_lower),
      text_from(local.upper, min_upper),
      text_from(local.numeric, min_numeric),
      text_from(coalesce(override_special, local.special), min_special),
      text_from(
        join("", [
          lower ? local.lower : "",
          upper ? local.upper : "",
          numeric ? local.numeric : "",
          special ? coalesce(override_special, local.special) : "",
        ]),
        length - min_lower - min_upper - min_numeric - min_special
      ),
    ]))))
  }
  import = { result = id, length = length(id) }
}

resource "random_string" {
  fill = { id = result }
}

resource "random_password" {
  fill   = { id = "none", bcrypt_hash = format("$2a$10$%s", letters(53)) }
  import = { id = "none" }
}

ephemeral "random_password" {
  computed_locally = true
  fill             = { result = letters(length), bcrypt_hash = format("$2a$10$%s", letters(53)) }
}

resource "random_id" {
  fill = {
    hex     = "${prefix}${hex(2 * byte_length)}"
    dec     = "${prefix}${parseint(trimprefix(hex, prefix), 16)}"
    b64_std = "${prefix}${hex_to_base64(trimprefix(hex, prefix))}"
    id      = replace(replace(replace(trimprefix(b64_std, prefix), "+", "-"), "/", "_"), "=", "")
    b64_url = "${prefix}${id}"
  }
  import = {
    prefix      = length(split(",", id)) > 1 ? split(",", id)[0] : null
    id          = reverse(split(",", id))[0]
    byte_length = floor(length(reverse(split(",", id))[0]) * 3 / 4)
  }
}

resource "random_bytes" {
  fill   = { hex = hex(2 * length), base64 = hex_to_base64(hex) }
  import = { base64 = id, length = floor(length(replace(id, "=", "")) * 3 / 4) }
}

resource "random_integer" {
  apply_errors = [max < min ? "Create Random Integer Error" : null]
  fill         = { result = min + parseint(hex(15), 16) % (max - min + 1), id = result }
  import       = { "id result" = split(",", id)[0], min = split(",", id)[1], max = split(",", id)[2], seed = split(",", id)[3] }
}

resource "random_pet" {
  fill = {
    id = join(separator, compact(concat(
      [prefix],
      [for _ in range(length - 1) : "${shuffled(["able", "bold", "calm", "fair", "glad", "keen", "neat", "warm", "wise"])[0]}${text_from(local.lower, 2)}"],
      [shuffled(["crane", "finch", "gecko", "heron", "koala", "lemur", "otter", "stoat", "tapir", "whale"])[0]],
    )))
  }
}

resource "random_shuffle" {
  fill = {
    id     = "-"
    result = length(input) == 0 ? [] : [for order in [shuffled(input)] : [for index in range(coalesce(written.result_count, length(input))) : element(order, index)]][0]
  }
}

resource "random_uuid" "random_uuid4" "random_uuid7" {
  fill   = { result = new_uuid(), id = result }
  import = { result = id }
}

resource "random_id" {
  until = "3.0.0"
  fill  = { b64 = b64_url }
}

resource "random_string" "random_password" {
  until = "3.0.0"
  fill = {
    result = text_from(join("", [
      lower ? local.lower : "",
      upper ? local.upper : "",
      number ? local.numeric : "",
      special ? coalesce(override_special, local.special) : "",
    ]), length)
  }
}
