# An image, a package, a checkout or a model cannot be fetched.
- name: untrusted-certificate
  kind: registry-or-index
  signature: [CERTIFICATE_VERIFY_FAILED, certificate verify failed, "x509: ", SSL certificate problem, certificate verification failed, invalid peer certificate, certificate is NOT trusted, self-signed certificate]
  unless: has expired|not yet valid
  warning: true
  recovered: &installed Successfully installed
  cause: The server's certificate is signed by a CA that this machine does not trust. A company's proxy or private registry often uses its own.
  fix: Add that CA to the image's ca-certificates, and name the bundle in PIP_CERT and SSL_CERT_FILE. For a registry, put it in /etc/docker/certs.d on the host.
  source: https://github.com/docker/getting-started/issues/158
- name: wrong-clock
  kind: registry-or-index
  signature: [certificate has expired, certificate is not yet valid, is not valid yet]
  warning: true
  recovered: *installed
  cause: A certificate or index is outside its dates. The host's clock is wrong, or the certificate has expired.
  fix: Check `date` on the host. If it is right, update ca-certificates or use another mirror.
  source: &apt https://github.com/Debian/apt/blob/main/apt-pkg/acquire-item.cc
- name: plain-http-registry
  kind: registry-or-index
  signature: [server gave HTTP response to HTTPS client]
  cause: The registry speaks plain HTTP, and Docker expects HTTPS.
  fix: Add it to "insecure-registries" in the host's /etc/docker/daemon.json, and restart Docker.
  source: https://github.com/moby/moby/blob/master/daemon/pkg/registry/config.go
- name: plain-http-index
  kind: registry-or-index
  signature: [is not a trusted or secure host]
  warning: true
  recovered: *installed
  cause: pip ignores this index, because it speaks plain HTTP and is not trusted.
  fix: Use the mirror's https address, or name its host in PIP_TRUSTED_HOST (--trusted-host).
  source: https://github.com/pypa/pip/blob/main/src/pip/_internal/network/session.py
- name: proxy-fails
  kind: registry-or-index
  signature: [ProxyError, proxyconnect, connect to proxy, Proxy Authentication Required, resolve proxy, Tunnel connection failed, CONNECT tunnel failed, from proxy after CONNECT, for SOCKS support, WRONG_VERSION_NUMBER]
  warning: true
  recovered: *installed
  cause: The proxy cannot be reached, or refuses the request. Inside a container, 127.0.0.1 is not the host.
  fix: Check http_proxy, https_proxy and no_proxy. The address usually starts with http://, and Docker's daemon has its own proxy setting.
  source: https://github.com/pypa/pip/blob/main/src/pip/_vendor/urllib3/connection.py
- name: pull-limit
  kind: registry-or-index
  signature: [toomanyrequests, pull rate limit]
  cause: The registry's rate limit for this address has been reached.
  fix: Run `docker login`, wait, or pull through a mirror.
  source: &pull https://github.com/moby/moby/blob/master/daemon/internal/distribution/errors.go
- name: pull-denied
  kind: registry-or-index
  signature: [pull access denied, access to the resource is denied, "unauthorized: ", no basic auth credentials, failed to authorize, insufficient_scope, "denied: "]
  pattern: pull access|resource is denied|auth credentials|40[13]|insufficient_scope|(daemon|error|registry|manifest).{0,200}(unauthorized|(?<!permission )denied):|^unauthorized
  unless: timeout|dial tcp|Errno
  cause: The registry denies access. The image needs a login, or no repository of that name exists.
  fix: Check the image's name, then run `docker login REGISTRY` on the host with an account that may pull it.
  source: *pull
- name: no-such-tag
  kind: registry-or-index
  signature: [manifest unknown, manifest for, failed to resolve, "daemon: unknown: "]
  pattern: manifest unknown|not found
  unless: command not found|host not found
  cause: The registry has no such tag. It is misspelt, was withdrawn, or is missing from this mirror.
  fix: Choose a tag that the registry lists, with `{update} -d base_image=IMAGE`, or pull from the vendor's own registry.
  source: https://github.com/PaddlePaddle/PaddleCustomDevice/issues/878
- name: registry-unreachable
  kind: registry-or-index
  signature: [/v2/, failed to do request, failed to fetch anonymous token, failed to fetch oauth token, error pulling image, failed to copy, pinging container registry, failed to resolve source metadata, download failed after attempts, received unexpected HTTP status]
  pattern: timeout|timed out|deadline ?exceeded|request canceled|refused|reset by peer|no such host|unreachable|dial tcp|no route|misbehaving|name resolution|\bEOF|\b(403|50[234])\b
  cause: Docker cannot reach the registry from this network.
  fix: Pull through a mirror (the answer mirror, or Docker's registry-mirrors), give the daemon a proxy and check its DNS, or load the image from a file.
  source: https://github.com/verl-project/verl/issues/1017
- name: xet-bypasses-mirror
  kind: registry-or-index
  signature: [CAS service error, CAS Client Error, xet-read-token, xethub.hf.co]
  pattern: error|timed out|404
  cause: Hugging Face fetches large files from its Xet storage, which bypasses the mirror and cannot be reached from here.
  fix: Set HF_HUB_DISABLE_XET=1, and download again.
  source: https://github.com/huggingface/huggingface_hub/issues/4475
- name: model-gated
  kind: registry-or-index
  signature: [GatedRepoError, access a gated repo, Cannot access gated repo]
  cause: The model is gated, and this machine has no token of an account that may read it.
  fix: Accept its terms on its page, then set HF_TOKEN in your own environment.
  source: &hub https://github.com/huggingface/huggingface_hub/blob/main/src/huggingface_hub/errors.py
- name: hub-unreachable
  kind: registry-or-index
  signature: [huggingface.co, LocalEntryNotFoundError]
  pattern: couldn't connect|Max retries|timed out|unreachable|LocalEntryNotFoundError[:(]
  cause: This machine cannot reach Hugging Face, and the file is not in its cache.
  fix: Set HF_ENDPOINT to a mirror, set https_proxy, or pass the path of a local copy of the model.
  source: *hub
- name: git-unreachable
  kind: registry-or-index
  signature: ["unable to access 'http", RPC failed, early EOF, GnuTLS recv error, "gnutls_handshake() failed"]
  cause: Git cannot reach the repository's host from this network, or the connection broke.
  fix: Set https_proxy, or name a mirror in the answer git_mirrors. Then run `box setup`.
  source: https://github.com/git/git/blob/master/remote-curl.c
- name: no-dns
  kind: registry-or-index
  signature: [Temporary failure resolving, Temporary failure in name resolution, Name or service not known, Could not resolve host, Could not resolve proxy, "Could not resolve '", dns error]
  unless: c10d|socket\.cpp|gloo|dependenc|hostname
  warning: true
  recovered: *installed
  cause: The container cannot reach the index or mirror, because DNS does not resolve its name.
  fix: Set http_proxy and https_proxy if this network needs a proxy. Otherwise fix Docker's DNS, or use the host's network.
  source: https://github.com/Debian/apt/blob/main/methods/connect.cc
- name: index-unreachable
  kind: registry-or-index
  signature: [after connection broken by, Read timed out, Failed to fetch, Failed to download, CondaHTTPError, Could not fetch URL, IncompleteRead, "HTTP error ", Max retries exceeded with url]
  pattern: broken by|(pip\._vendor|pythonhosted|pypi|mirror|/simple/|/packages/|pytorch\.org|IncompleteRead\(\d).|Failed to (fetch:? .?http|download (metadata|.\S+==))|Conda|while getting http
  unless: Hash Sum|404 +Not Found
  warning: true
  recovered: *installed
  cause: The package index or mirror cannot be reached, is too slow, or refuses the request.
  fix: Choose a nearer mirror with `{update} -d mirror=NAME`, or set https_proxy. For a slow link, raise PIP_TIMEOUT and UV_HTTP_TIMEOUT.
  source: https://github.com/pypa/pip/blob/main/src/pip/_internal/network/download.py
- name: system-mirror-unreachable
  kind: registry-or-index
  signature: [Operation too slow, "Curl error (", "curl#", Cannot find a valid baseurl, Cannot download repomd.xml, No more mirrors to try, Could not retrieve mirrorlist, "Could not connect to", "Unable to connect to"]
  pattern: slow|curl|baseurl|repomd|mirror|connect to \S+:(80|443|https?)\b
  cause: The mirror of system packages (apt, yum or dnf) cannot be reached, or is too slow.
  fix: Choose a nearer mirror with `{update} -d mirror=NAME`, or set http_proxy and https_proxy.
  source: https://github.com/hhyo/Archery/issues/636
- name: host-unreachable
  kind: registry-or-index
  fallback: true
  signature: [urlopen error, "curl: (", unable to resolve host address, error sending request for url, HTTPSConnectionPool, TLS handshake timeout, UNEXPECTED_EOF_WHILE_READING]
  unless: localhost|127\.0\.0\.1|0\.0\.0\.0|curl. \((22|23|3)\)|unknown url type|No such file
  cause: A download failed, because its host cannot be reached from this network.
  fix: Set https_proxy, use a mirror, or fetch the file elsewhere and copy it here.
  source: https://github.com/kendryte/k230_sdk/issues/66
- name: apt-key
  kind: registry-or-index
  signature: [NO_PUBKEY, EXPKEYSIG]
  warning: true
  cause: An apt repository is signed with a GPG key that the image lacks, since its owner has changed the key.
  fix: Install the repository's new signing key, or remove its file from /etc/apt/sources.list.d before `apt-get update`.
  source: https://github.com/Debian/apt/blob/main/methods/gpgv.cc
- name: apt-index
  kind: registry-or-index
  signature: [Hash Sum mismatch, does not have a Release file, File has unexpected size, Failed to fetch]
  cause: The apt mirror is out of step, or does not carry this release and CPU (aarch64 needs ubuntu-ports).
  fix: Run `apt-get update` in the same instruction as the install, or choose another mirror.
  source: *apt
- name: no-system-package
  kind: registry-or-index
  fallback: true
  signature: [Unable to locate package, has no installation candidate, "Unable to find a match:"]
  cause: The system's package index has no package of that name. Names differ between distributions and releases.
  fix: Correct the name in the answer system_packages. In your own instruction, run `apt-get update` first.
  source: https://github.com/Debian/apt/blob/main/apt-pkg/cacheset.cc
- name: damaged-download
  kind: registry-or-index
  signature: [DO NOT MATCH THE HASHES]
  cause: The download does not match its hash. It was cut short, or the mirror or the cache holds a damaged copy.
  fix: Install again with --no-cache-dir, or from another mirror.
  source: https://github.com/pypa/pip/blob/main/src/pip/_internal/exceptions/hashes.py
