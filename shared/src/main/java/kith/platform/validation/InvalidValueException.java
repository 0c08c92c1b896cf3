package kith.platform.validation;

/** Thrown when a value fails validation. The message is appended to the field name to form a sentence. */
public final class InvalidValueException extends RuntimeException {
    public InvalidValueException(String message) {
        super(message, null, false, false);
    }
}
