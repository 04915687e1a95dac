provider "time" {
  no_api = true
}

resource "time_sleep" {
  fill   = { id = invented(local.now) }
  import = { create_duration = coalesce(split(",", id)[0]), destroy_duration = coalesce(split(",", id)[1]) }
}

# The parts of a time are planned as soon as the time is known.
resource "time_static" "time_offset" {
  fill = {
    id     = rfc3339
    year   = formatdate("YYYY", rfc3339)
    month  = formatdate("M", rfc3339)
    day    = formatdate("D", rfc3339)
    hour   = formatdate("h", rfc3339)
    minute = formatdate("m", rfc3339)
    second = formatdate("s", rfc3339)
    unix   = unix_time(rfc3339)
  }
}

resource "time_static" {
  plan = {
    id     = coalesce(rfc3339)
    year   = formatdate("YYYY", rfc3339)
    month  = formatdate("M", rfc3339)
    day    = formatdate("D", rfc3339)
    hour   = formatdate("h", rfc3339)
    minute = formatdate("m", rfc3339)
    second = formatdate("s", rfc3339)
    unix   = unix_time(rfc3339)
  }
  fill   = { rfc3339 = invented(local.now) }
  import = { rfc3339 = id }
}

resource "time_offset" {
  fill = {
    base_rfc3339 = invented(local.now)
    id           = base_rfc3339
    rfc3339      = timeadd(add_months(base_rfc3339, 12 * offset_years + offset_months), "${((24 * offset_days + offset_hours) * 60 + offset_minutes) * 60 + offset_seconds}s")
  }
}

resource "time_rotating" {
  fill = {
    rfc3339          = invented(local.now)
    id               = rfc3339
    rotation_rfc3339 = timeadd(add_months(rfc3339, 12 * rotation_years + rotation_months), "${(24 * rotation_days + rotation_hours) * 60 + rotation_minutes}m")
    year             = formatdate("YYYY", rotation_rfc3339)
    month            = formatdate("M", rotation_rfc3339)
    day              = formatdate("D", rotation_rfc3339)
    hour             = formatdate("h", rotation_rfc3339)
    minute           = formatdate("m", rotation_rfc3339)
    second           = formatdate("s", rotation_rfc3339)
    unix             = unix_time(rotation_rfc3339)
  }
}
