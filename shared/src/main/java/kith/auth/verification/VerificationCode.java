package kith.auth.verification;

import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import kith.account.identifier.Identifier;
import kith.platform.crypto.Digests;
import kith.platform.crypto.SecureRandoms;
import org.jspecify.annotations.Nullable;

/**
 * The salted digest of a one-time code. A failed attempt for an id without a code creates an expired placeholder, in
 * which the nullable components are null.
 */
record VerificationCode(
        String id,
        @Nullable String salt,
        @Nullable String digest,
        @Nullable String accountBinding,
        Instant expiresAt) {
    static final Duration TTL = Duration.ofMinutes(10);

    static VerificationCode createNew(String id, String code, String accountBinding, Instant now) {
        String salt = SecureRandoms.generateHex(16);
        return new VerificationCode(id, salt, Digests.computeSha256Hex(salt + code), accountBinding, now.plus(TTL));
    }

    static String computeId(CodePurpose purpose, Identifier address, boolean fromTrustedClient) {
        return Digests.computeSha256Hex(
                purpose.getStoredName() + " " + address.value() + (fromTrustedClient ? " trusted" : ""));
    }

    boolean matchesCode(String providedCode, Instant now) {
        return expiresAt.isAfter(now)
                && digest != null
                && MessageDigest.isEqual(
                        Digests.computeSha256(salt + providedCode),
                        HexFormat.of().parseHex(digest));
    }
}
