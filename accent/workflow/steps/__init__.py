"""What the rules call, one function a rule. A step reads, calls and writes, and imports no other step."""
