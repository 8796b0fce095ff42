version: v2
inputs:
  - directory: docs/examples/rpc
plugins:
  - local: protoc-gen-es
    out: docs/examples/rpc
    opt: [target=ts, import_extension=ts, erasable_syntax=true]
