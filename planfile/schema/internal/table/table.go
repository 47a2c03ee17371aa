// Package table holds what the reader and the generator of the built-in schema table agree on.
//
// The table is one uncompressed graph of records, so that a lookup touches only the records it needs and
// costs nothing at start-up. Equal records are stored once. A number is a uvarint, and a reference is the
// number that is its target's offset.
//
//	string     length, bytes
//	type       kind; then an element reference, or a count and that many (name, type) references
//	block      count, and that many attribute references
//	attribute  name reference, flags, reference to a type or (if Nested) a block
//	schema     version, block reference
//	index      count, and that many fixed-size (name, schema) references, sorted by name
//	directory  count, and that many (provider name, version, an index for each category) references, sorted by provider
//
// The last fixed-size reference of the table points at the directory.
package table

// FixedSize is the size of a fixed-size reference, which is little-endian.
const FixedSize = 3

// The flags of an attribute. Its nesting is in the bits from NestingShift up.
const (
	Nested = 1 << iota
	IsBlock
	Sensitive
	SensitiveElsewhere
	WriteOnly
	Computed
	NestingShift = iota
)
