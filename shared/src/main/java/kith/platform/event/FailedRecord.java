package kith.platform.event;

import java.time.Instant;

/**
 * A stream record that could not be processed.
 *
 * @param keysJson the key attributes of the changed item, in DynamoDB JSON
 */
public record FailedRecord(
        String eventId, String streamArn, String keysJson, String exceptionType, Instant expiresAt) {}
