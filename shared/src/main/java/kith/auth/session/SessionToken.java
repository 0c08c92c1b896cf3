package kith.auth.session;

import java.util.Base64;
import java.util.Optional;
import kith.platform.crypto.Digests;
import kith.platform.crypto.SecureRandoms;
import kith.platform.id.UserId;

/** A user id and a 256-bit secret. The id determines which cache keys to fetch; only the token's digest is stored. */
public record SessionToken(UserId userId, String text) {
    private static final int TOKEN_LENGTH = UserId.HEX_LENGTH + 1 + 43;

    public static SessionToken generateToken(UserId userId) {
        return new SessionToken(
                userId,
                userId + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(SecureRandoms.generateBytes(32)));
    }

    public static Optional<SessionToken> parse(String text) {
        return text.length() == TOKEN_LENGTH
                ? UserId.parse(text.substring(0, UserId.HEX_LENGTH)).map(id -> new SessionToken(id, text))
                : Optional.empty();
    }

    String computeDigest() {
        return Digests.computeSha256Hex(text);
    }

    @Override
    public String toString() {
        return "SessionToken[userId=" + userId + "]";
    }
}
