package kith.cli.terminal;

/** Process exit codes. The values are part of the CLI's public contract. */
public enum ExitCode {
    SUCCESS(0),
    INCOMPLETE(1),
    INVALID_INPUT(2),
    SERVICE_ERROR(3);

    private final int value;

    ExitCode(int value) {
        this.value = value;
    }

    public int getValue() {
        return value;
    }
}
