package kith.cli.formats;

/** Stops an import whose file has a security-relevant field that no converter maps. */
public final class UnmappedFieldException extends RuntimeException {
    UnmappedFieldException(String message) {
        super(message, null, false, false);
    }
}
