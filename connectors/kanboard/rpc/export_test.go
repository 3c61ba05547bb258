package rpc

// ReadableProcedures lets a test try each of them.
var ReadableProcedures = readable
