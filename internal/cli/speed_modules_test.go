package cli_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// feature is written as public modules are. Each copy has its number in the place of NN.
const feature = `
################################################################################
# Queue NN
################################################################################

variable "queue_NN" {
  description = "Settings of the queue. Leave it null to create none, or see the example for all that it takes"
  type        = object({ name = string, delay = optional(number, 0), readers = optional(list(string), []) })
  default     = null
}

variable "tags_NN" {
  description = "A map of additional tags to add to the queue and to everything that is created with it"
  type        = map(string)
  default     = {}
}

resource "aws_sqs_queue" "qNN" {
  count = var.create && var.queue_NN != null ? 1 : 0

  name          = "${var.prefix}-${var.queue_NN.name}"
  delay_seconds = try(var.queue_NN.delay, null)
  policy        = jsonencode({ Statement = [for arn in var.queue_NN.readers : { Principal = arn }] })
  tags          = merge(var.tags, var.tags_NN, { Name = format("%s-%d", var.prefix, count.index) })

  dynamic "timeouts" {
    for_each = length(var.timeouts) > 0 ? [var.timeouts] : []

    content {
      create = try(timeouts.value.create, null)
      delete = try(timeouts.value.delete, null)
    }
  }
}

output "arn_NN" {
  description = "The ARN of the queue"
  value       = try(aws_sqs_queue.qNN[0].arn, null)
}
`

// BenchmarkRealModules opens 90 changes with 650 KB of source in 25 files.
func BenchmarkRealModules(b *testing.B) {
	const files, featuresInFile = 25, 20
	plan := plantest.New("")
	for file := range files {
		source := repeated(featuresInFile, "", func(i int) string {
			return strings.ReplaceAll(feature, "NN", strconv.Itoa(file*featuresInFile+i))
		})
		plan.Archive.Set(planfile.SourceModule{}.Member(fmt.Sprintf("f%d.tf", file)), []byte(source))
	}
	for i := range 90 {
		address := fmt.Sprintf("aws_sqs_queue.q%d[0]", 5*i)
		plan.Changes = append(plan.Changes, plantest.Change(b, address, `{"delay_seconds":0}`, `{"delay_seconds":5}`))
	}
	path := plantest.Save(b, plan)
	for _, command := range []string{"show", "show --format=markdown", "check"} {
		b.Run(command, func(b *testing.B) { measure(b, append(strings.Fields(command), path)...) })
	}
}
