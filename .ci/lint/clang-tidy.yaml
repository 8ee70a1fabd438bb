# Left out: the shim must name libc's reserved symbols and turn addresses into pointers, and glibc
# has none of C11's optional `_s` functions.
Checks: >
  bugprone-*, clang-analyzer-*, misc-*, performance-*, portability-*,
  -bugprone-reserved-identifier, -bugprone-easily-swappable-parameters, -misc-include-cleaner,
  -performance-no-int-to-ptr, -clang-analyzer-*.FixedAddressDereference,
  -clang-analyzer-security.insecureAPI.DeprecatedOrUnsafeBufferHandling
WarningsAsErrors: "*"
HeaderFilterRegex: ".*"
