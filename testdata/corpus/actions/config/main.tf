variable "token" {
  sensitive = true
  default   = "CANARY-given-to-an-action"
}
action "local_command" "notify" {
  count = 1
  config {
    command   = "echo"
    arguments = ["created", var.token]
  }
}
resource "terraform_data" "a" {
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.local_command.notify[0]]
    }
  }
}
