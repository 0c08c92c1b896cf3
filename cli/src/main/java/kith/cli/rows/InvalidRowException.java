package kith.cli.rows;

/** Rejects one row. The import continues with the remaining rows. */
public final class InvalidRowException extends RuntimeException {
    public InvalidRowException(String reason) {
        super(reason, null, false, false);
    }

    public String getReason() {
        return String.valueOf(getMessage());
    }
}
