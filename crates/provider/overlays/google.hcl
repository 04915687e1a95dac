provider "google" {
  locals = {
    project = try(coalesce(project), "example-project")
    region  = try(coalesce(region), "us-central1")
    zone    = try(coalesce(zone), "${local.region}-a")
    scope   = local.project
    labels  = default_labels

    unattributed = ["google_compute_forwarding_rule", "google_compute_global_forwarding_rule", "google_dataplex_datascan", "google_dataplex_task", "google_dataproc_cluster"]
    attribution  = written.add_terraform_attribution_label == false ? {} : { goog-terraform-provisioned = "true" }
  }
  shapes = {
    id                     = "projects/${local.project}/${trimprefix(type_name, "google_")}/${hex(12)}"
    self_link              = "https://www.googleapis.com/${split("_", type_name)[1]}/v1/${id}"
    "project project_id"   = local.project
    region                 = local.region
    zone                   = local.zone
    "*email"               = "${letters(10)}@${local.project}.iam.gserviceaccount.com"
    "*fingerprint etag"    = hex_to_base64(hex(16))
    "number *project_number" = digits(12)
  }
}

# The provider plans the labels and annotations that it manages, with its own beneath the resource's. It adds its
# attribution label only to new objects.
resource "*" {
  plan = {
    terraform_labels      = known(labels) ? merge({ for key, value in local.attribution : key => value if creating ? !contains(local.unattributed, type_name) : contains(keys(terraform_labels), key) }, local.labels, labels) : unknown()
    effective_labels      = known(labels) ? merge({ for key, value in effective_labels : key => value if !contains(keys(terraform_labels), key) || contains(keys(local.attribution), key) }, creating && !contains(local.unattributed, type_name) ? local.attribution : {}, local.labels, labels) : unknown()
    effective_annotations = known(annotations) && (creating || changed("annotations")) ? annotations : null
  }
  fill = { "terraform_labels effective_labels" = merge(local.attribution, local.labels, labels) }
}

resource "google_container_cluster" {
  plan = {
    terraform_labels = known(resource_labels) ? merge({ for key, value in local.attribution : key => value if creating || contains(keys(terraform_labels), key) }, local.labels, resource_labels) : unknown()
    effective_labels = known(resource_labels) ? merge({ for key, value in effective_labels : key => value if !contains(keys(terraform_labels), key) || contains(keys(local.attribution), key) }, creating ? local.attribution : {}, local.labels, resource_labels) : unknown()
  }
  fill = { "terraform_labels effective_labels" = merge(local.attribution, local.labels, resource_labels) }
}

resource "google_service_account" {
  plan = {
    email  = creating && account_id != "" && known(written.project) ? "${account_id}@${coalesce(project, local.project)}.iam.gserviceaccount.com" : null
    member = creating && account_id != "" && known(written.project) ? "serviceAccount:${account_id}@${coalesce(project, local.project)}.iam.gserviceaccount.com" : null
  }
  fill = {
    email     = "${account_id}@${project}.iam.gserviceaccount.com"
    "id name" = "projects/${project}/serviceAccounts/${email}"
    member    = "serviceAccount:${email}"
    unique_id = digits(21)
  }
}

resource "google_storage_bucket" {
  fill = { id = name, url = "gs://${name}", self_link = "https://www.googleapis.com/storage/v1/b/${name}" }
}

resource "google_compute_network" {
  fill = { id = "projects/${project}/global/networks/${name}" }
}

resource "google_compute_subnetwork" {
  fill = { id = "projects/${project}/regions/${region}/subnetworks/${name}", gateway_address = cidrhost(ip_cidr_range, 1) }
}

resource "google_pubsub_topic" {
  fill = { id = "projects/${project}/topics/${name}" }
}

data "google_compute_zones" {
  fill = { names = formatlist("%s-%s", region, ["a", "b", "c"]) }
}
