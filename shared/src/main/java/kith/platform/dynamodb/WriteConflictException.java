package kith.platform.dynamodb;

/**
 * An optimistic locking failure: an item changed between a read and the write that depended on it. Nothing was written,
 * so {@link Retries} can repeat the operation.
 */
public final class WriteConflictException extends RuntimeException {
    public WriteConflictException() {
        super(null, null, false, false);
    }
}
