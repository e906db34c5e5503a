# What `accelbox image` keeps out of an image, besides the files that Git ignores.
# A file with one of these names is left out unless it is both committed and small.
weights:
  - "*.safetensors"
  - "*.ckpt"
  - "*.distcp"
  - "*.gguf"
  - "*.h5"
  - "*.msgpack"
  - "*.om"
  - "*.onnx"
  - "*.pdparams"
  - "*.pt"
  - "*.pth"
  - "*.bin"
small_weights_mib: 10
# Any larger file is data, unless it is a compiled module.
largest_file_mib: 100
# A file with one of these names is left out unless it is committed.
credentials:
  - .env
  - .env.*
  - "*.env"
  - .git-credentials
  - .netrc
  - .npmrc
  - .pypirc
  - "*.key"
  - "*.pem"
  - id_ecdsa
  - id_ed25519
  - id_rsa
# So is one that holds such a token. These are narrow, since code is full of names like hf_to_mcore.
tokens:
  - hf_(?=[a-z]*[A-Z0-9])[A-Za-z0-9]{20,}
  - gh[pousr]_[A-Za-z0-9]{20,}
  - github_pat_\w{20,}
  - glpat-[\w-]{20,}
  - sk-(?:proj-)?[A-Za-z0-9]{32,}
  - ms-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}
  - AKIA[0-9A-Z]{16}
  - BEGIN (?:[A-Z]+ )?PRIVATE KEY-----\s+[A-Za-z0-9+/]{40}
