name: CI

on: [push, pull_request]

permissions: {contents: read}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 25, cache: maven}
      - uses: stCarolas/setup-maven@v5
        with: {maven-version: 3.10.3}
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # The same tests on LocalStack, and one function under sam local. It needs the secret LOCALSTACK_AUTH_TOKEN.
  docker:
    if: vars.LOCALSTACK == 'true'
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 40
    env:
      AWS_ACCESS_KEY_ID: local
      AWS_SECRET_ACCESS_KEY: local
      AWS_DEFAULT_REGION: us-east-1
      SAM_CLI_TELEMETRY: 0
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 25, cache: maven}
      - uses: stCarolas/setup-maven@v5
        with: {maven-version: 3.10.3}
      - uses: mamba-org/setup-micromamba@v2
      - run: docker compose --file localstack/compose.yaml up --wait
        env: {LOCALSTACK_AUTH_TOKEN: "${{ secrets.LOCALSTACK_AUTH_TOKEN }}"}
      - run: KITH_TEST_AWS_ENDPOINT=http://127.0.0.1:4566 ./kith test
      - run: |
          ./kith up --store-port 4566 --redis-port 6379 &
          curl --fail --retry 60 --retry-all-errors --retry-delay 2 http://127.0.0.1:8080/health
          .tools/checks/bin/sam local invoke RegisterFunction --event events/RegisterFunction/post-users.json \
            --env-vars localstack/sam-env.json --docker-network kith | grep '"statusCode": *201'
