package planfile

// The values of [ResourceChange.Reason]. A plan from a newer release can hold one that is not among them.
const (
	ReasonTainted      = "replace_because_tainted"
	ReasonRequested    = "replace_by_request"
	ReasonTriggered    = "replace_by_triggers"
	ReasonCannotUpdate = "replace_because_cannot_update"

	ReasonNoConfig        = "delete_because_no_resource_config"
	ReasonNoModule        = "delete_because_no_module"
	ReasonNoMoveTarget    = "delete_because_no_move_target"
	ReasonWrongRepetition = "delete_because_wrong_repetition"
	ReasonCountIndex      = "delete_because_count_index"
	ReasonEachKey         = "delete_because_each_key"
	ReasonDisabled        = "delete_because_enabled_false"

	ReasonConfigUnknown     = "read_because_config_unknown"
	ReasonDependencyPending = "read_because_dependency_pending"
	ReasonCheckNested       = "read_because_check_nested"

	ReasonKeptByConfig = "forgot_because_lifecycle_destroy_in_config"
	ReasonKeptByState  = "forgot_because_lifecycle_destroy_in_state"
)
