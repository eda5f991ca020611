"""The form that a kernel has between Python and C++: its nodes, their builder, two passes, and the emitter."""
