package kith.platform.id;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import kith.platform.crypto.Digests;
import kith.platform.crypto.SecureRandoms;

/**
 * The id of a post or an order. It includes the owner id, so a read by id and a query by owner use the same partition
 * without a secondary index. {@code serial} is 11 hex digits of Unix milliseconds followed by 13 random ones, so it
 * sorts by time.
 */
public record OwnerScopedId(UserId ownerId, String serial) {
    private static final int TIME_DIGITS = 11;
    private static final int SERIAL_DIGITS = 24;

    public static OwnerScopedId generateId(UserId ownerId, Instant now) {
        return of(ownerId, now, SecureRandoms.generateHex(7));
    }

    /** Deterministic, so that an import is idempotent. */
    public static OwnerScopedId deriveId(UserId ownerId, Instant createdAt, String content) {
        return of(ownerId, createdAt, Digests.computeSha256Hex(ownerId + content));
    }

    private static OwnerScopedId of(UserId ownerId, Instant time, String entropy) {
        return new OwnerScopedId(ownerId, (formatSerialPrefix(time) + entropy).substring(0, SERIAL_DIGITS));
    }

    /** The result sorts before every serial of the millisecond {@code time}, and after all earlier serials. */
    public static String formatSerialPrefix(Instant time) {
        return HexFormat.of().toHexDigits(time.toEpochMilli(), TIME_DIGITS);
    }

    public static boolean isValidSerial(String text) {
        return UserId.isHex(text, SERIAL_DIGITS);
    }

    public static Optional<OwnerScopedId> parse(String text) {
        if (!UserId.isHex(text, UserId.HEX_LENGTH + SERIAL_DIGITS)) {
            return Optional.empty();
        }
        return UserId.parse(text.substring(0, UserId.HEX_LENGTH))
                .map(id -> new OwnerScopedId(id, text.substring(UserId.HEX_LENGTH)));
    }

    public Instant getCreatedAt() {
        return Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(serial, 0, TIME_DIGITS));
    }

    @JsonValue
    @Override
    public String toString() {
        return ownerId + serial;
    }
}
