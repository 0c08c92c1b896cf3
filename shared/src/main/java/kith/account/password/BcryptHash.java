package kith.account.password;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bouncycastle.crypto.generators.OpenBSDBCrypt;

/** A bcrypt hash in modular crypt format. */
final class BcryptHash implements PasswordHash {
    /** The algorithm ignores all later bytes. */
    private static final int MAX_PASSWORD_BYTES = 72;

    private final String encoded;

    BcryptHash(String encoded) {
        this.encoded = encoded;
    }

    @Override
    public boolean matchesPassword(String password) {
        return OpenBSDBCrypt.checkPassword(encoded, password.getBytes(UTF_8));
    }

    /** An input of exactly {@link #MAX_PASSWORD_BYTES} may be a prefix of the original password. */
    @Override
    public boolean isUniqueMatch(String password) {
        return PasswordHash.super.isUniqueMatch(password) && password.getBytes(UTF_8).length < MAX_PASSWORD_BYTES;
    }
}
