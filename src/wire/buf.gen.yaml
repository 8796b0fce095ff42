version: v2
inputs:
  - directory: src/wire
plugins:
  - local: protoc-gen-es
    out: src/wire
    opt: [target=ts, import_extension=ts, erasable_syntax=true]
