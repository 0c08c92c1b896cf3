package kith.platform.cache;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.util.Optional;
import kith.platform.crypto.SecureRandoms;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a cache entry as a tag byte followed by either a lease token, or the start time of the load and the value. A
 * negative entry has no value.
 */
public final class CacheEntryCodec {
    private static final byte VALUE_TAG = 'V';
    private static final byte NEGATIVE_TAG = 'A';
    private static final byte LEASE_TAG = 'L';
    private static final int VALUE_OFFSET = 1 + Long.BYTES;

    private CacheEntryCodec() {}

    static byte[] generateLease() {
        return Bytes.concat(new byte[] {LEASE_TAG}, SecureRandoms.generateBytes(16));
    }

    static byte[] encodeEntry(byte @Nullable [] value, long loadedAtMillis) {
        ByteBuffer buffer = ByteBuffer.allocate(VALUE_OFFSET + (value == null ? 0 : value.length))
                .put(value == null ? NEGATIVE_TAG : VALUE_TAG)
                .putLong(loadedAtMillis);
        return (value == null ? buffer : buffer.put(value)).array();
    }

    public static byte[] copyWithLoadTime(byte[] entry, long loadedAtMillis) {
        return ByteBuffer.wrap(entry.clone()).putLong(1, loadedAtMillis).array();
    }

    static boolean isLease(byte[] entry) {
        return entry.length > 0 && entry[0] == LEASE_TAG;
    }

    static boolean isLoadedEntry(byte @Nullable [] entry) {
        return entry != null && entry.length >= VALUE_OFFSET && (entry[0] == VALUE_TAG || entry[0] == NEGATIVE_TAG);
    }

    static boolean isNegativeEntry(byte[] entry) {
        return isLoadedEntry(entry) && entry[0] == NEGATIVE_TAG;
    }

    public static long getLoadTimeMillis(byte[] entry) {
        return ByteBuffer.wrap(entry).getLong(1);
    }

    static Optional<ByteBuffer> decodeValue(byte[] entry) {
        return entry[0] == NEGATIVE_TAG
                ? Optional.empty()
                : Optional.of(ByteBuffer.wrap(entry).slice(VALUE_OFFSET, entry.length - VALUE_OFFSET));
    }
}
