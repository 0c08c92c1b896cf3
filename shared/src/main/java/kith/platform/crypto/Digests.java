package kith.platform.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.HexFormat;

/** SHA-256 digests, for high-entropy secrets that need no slow hash, and for fixed-size keys. */
public final class Digests {
    private Digests() {}

    public static byte[] computeSha256(String text) {
        return Hashing.sha256().hashBytes(text.getBytes(UTF_8)).asBytes();
    }

    public static String computeSha256Hex(String text) {
        return HexFormat.of().formatHex(computeSha256(text));
    }
}
