provider "time" {
  no_api = true
}

resource "time_sleep" {
  fill   = { id = invented(local.now) }
  import = { create_duration = coalesce(split(",", id)[0]), destroy_duration = coalesce(split(",", id)[1]) }
}

# A time that follows from the arguments is planned with its parts.
resource "time_static" {
  plan = {
    id                                       = coalesce(written.rfc3339)
    "year month day hour minute second unix" = time_part(written.rfc3339, field)
  }
  fill = {
    rfc3339                                  = invented(local.now)
    id                                       = rfc3339
    "year month day hour minute second unix" = time_part(rfc3339, field)
  }
  import = { rfc3339 = id }
}

resource "time_offset" {
  plan = {
    "rfc3339 year month day hour minute second unix" = creating ? null : time_part(add_time(prior.base_rfc3339, offset_years, offset_months, offset_days, offset_hours, offset_minutes, offset_seconds), field)
  }
  fill = {
    base_rfc3339 = invented(local.now)
    id           = base_rfc3339

    "rfc3339 year month day hour minute second unix" = time_part(add_time(base_rfc3339, offset_years, offset_months, offset_days, offset_hours, offset_minutes, offset_seconds), field)
  }
}

resource "time_rotating" {
  plan = {
    "rotation_rfc3339 year month day hour minute second unix" = changed("rotation_years", "rotation_months", "rotation_days", "rotation_hours", "rotation_minutes") ? time_part(add_time(prior.rfc3339, rotation_years, rotation_months, rotation_days, rotation_hours, rotation_minutes), field) : null
  }
  fill = {
    rfc3339          = invented(local.now)
    id               = rfc3339
    rotation_rfc3339 = add_time(rfc3339, rotation_years, rotation_months, rotation_days, rotation_hours, rotation_minutes)

    "year month day hour minute second unix" = time_part(rotation_rfc3339, field)
  }
}
