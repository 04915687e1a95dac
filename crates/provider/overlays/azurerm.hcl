provider "azurerm" {
  locals = {
    subscription = try(coalesce(subscription_id), "00000000-0000-0000-0000-000000000001")
    tenant       = try(coalesce(tenant_id), "00000000-0000-0000-0000-000000000002")
    scope        = local.subscription
  }
  shapes = {
    id              = "/subscriptions/${local.subscription}/resourceGroups/${try(resource_group_name, "example")}/providers/Microsoft.Resources/${trimprefix(type_name, "azurerm_")}/${try(name, "item")}-${hex(6)}"
    subscription_id = invented(local.subscription)
    tenant_id       = invented(local.tenant)
    location        = "westeurope"
    "*_key"         = hex_to_base64(hex(64))
  }
}

# "West Europe" and "westeurope" are one place.
resource "*" {
  state = { location = lower(replace(new, " ", "")) }
  same  = { location = lower(replace(old, " ", "")) == lower(replace(new, " ", "")) }
}

resource "azurerm_resource_group" {
  fill            = { id = invented("/subscriptions/${local.subscription}/resourceGroups/${name}") }
  duplicate_error = "a resource with the ID \"${id}\" already exists - to be managed via Terraform this resource needs to be imported into the State"
}

resource "azurerm_virtual_network" {
  fill = { id = invented("/subscriptions/${local.subscription}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/virtualNetworks/${name}") }
}

resource "azurerm_subnet" {
  fill = { id = invented("/subscriptions/${local.subscription}/resourceGroups/${resource_group_name}/providers/Microsoft.Network/virtualNetworks/${virtual_network_name}/subnets/${name}") }
}

resource "azurerm_storage_account" {
  fill = {
    id                    = invented("/subscriptions/${local.subscription}/resourceGroups/${resource_group_name}/providers/Microsoft.Storage/storageAccounts/${name}")
    primary_blob_endpoint = "https://${name}.blob.core.windows.net/"
  }
}

resource "azurerm_key_vault" {
  fill = {
    id        = invented("/subscriptions/${local.subscription}/resourceGroups/${resource_group_name}/providers/Microsoft.KeyVault/vaults/${name}")
    vault_uri = "https://${name}.vault.azure.net/"
  }
}
