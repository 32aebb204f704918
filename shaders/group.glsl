// This workgroup's number. A dispatch that passes the device's limit along x goes in rows of 65535.
uint group_index() { return gl_WorkGroupID.y * 65535u + gl_WorkGroupID.x; }

// Needs the workgroup size to be declared first.
uint invocation_index() { return group_index() * gl_WorkGroupSize.x + gl_LocalInvocationID.x; }
