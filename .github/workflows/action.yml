name: The action
on: [push, pull_request]
permissions:
  contents: read
jobs:
  example:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          options: --strict
          run: |
            cmake -S examples/cmake -B example
            cmake --build example
            ctest --test-dir example --output-on-failure
