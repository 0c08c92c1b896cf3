package kith.platform.crypto;

import java.security.SecureRandom;
import java.util.HexFormat;

/**
 * Generates all random values. {@link SecureRandom} is reseeded when a SnapStart snapshot is restored; {@code Random}
 * would repeat its sequence.
 */
public final class SecureRandoms {
    private static final SecureRandom SECURE_RANDOM = new SecureRandom();

    private SecureRandoms() {}

    public static byte[] generateBytes(int byteCount) {
        byte[] bytes = new byte[byteCount];
        SECURE_RANDOM.nextBytes(bytes);
        return bytes;
    }

    public static String generateHex(int byteCount) {
        return HexFormat.of().formatHex(generateBytes(byteCount));
    }

    public static long generateLong(long exclusiveBound) {
        return SECURE_RANDOM.nextLong(exclusiveBound);
    }

    /** Returns a value in [0, 1). */
    public static double generateDouble() {
        return SECURE_RANDOM.nextDouble();
    }
}
