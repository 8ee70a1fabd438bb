name: Fuzz

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        target: [cheese, garden, inversions, segment_tree, input, description, statement]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      # A cache entry never changes, so each run saves a new one and starts from the latest.
      - uses: actions/cache/restore@v4
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.target }}-
      - run: rustup update stable && cargo install --locked cargo-fuzz
      - run: cargo fuzz run -s none --features cli "$TARGET" -- -max_total_time=600
      - if: always()
        uses: actions/cache/save@v4
        with:
          path: fuzz/corpus/${{ matrix.target }}
          key: corpus-${{ matrix.target }}-${{ github.run_id }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            fixtures/${{ matrix.target }}
            fuzz/artifacts/${{ matrix.target }}
