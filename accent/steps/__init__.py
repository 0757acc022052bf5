"""What the rules call: one module a stage, one function a rule.

`python -m accent.steps MODULE.FUNCTION CALL...` fills a function's parameters by name from the rule's
inputs, outputs, settings and wildcards, converted to the annotated types. Three more names are on offer:
`threads`; `listing`, the folder of the planned rows; and `scratch`, a folder that survives a killed job as
long as the job's inputs stay the same.
"""
