package kith.account.password;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import kith.account.password.PasswordHasher.VerificationResult;
import kith.platform.error.ApiException;
import kith.platform.validation.InvalidValueException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.StringNode;

class PasswordHasherTest {
    /** From Openwall's crypt_blowfish, RFC 6070, RFC 7914, the Argon2 reference code and firebase/scrypt. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "U*U|$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW",
                "password|$pbkdf2-sha1$i=4096$c2FsdA$SwB5AbdlSJq+rUnZJvch0GWkKcE=",
                "passwd|$pbkdf2-sha256$i=1$c2FsdA$VawEblbjCJ/sFpHCJUS2BflBhSFt3gRl5oudV8INrLxJypzM8Xm2RZkWZLOdd+8xfHG4RbHjC9UJESBB06GXgw",
                "password|$argon2i$v=19$m=65536,t=2,p=4$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG",
                "password|$argon2id$v=19$m=65536,t=2,p=1$c29tZXNhbHQ$CTFhFdXPJO1aFaMaO6Mm5c8y7cJHAph8ArZWb2GRPPc",
                "user1password|$firebase-scrypt$ln=14,r=8$42xEC+ixf3L2lw==$lSrfV15cpx95/sZS2W9c9Kp6i/LVgQNDNC/qzrCnh1SAyZvqmZqAjTdn3aoItz+VHjoZilo78198JAdRuid5lQ==$Bw==$jxspr8Ki0RYycVU8zykbdLGjFQ3McFUH0uiiTvC8pVMXAn210wjLNmdZJzxUECKbm0QsEmYUSDzZvpjeJ9WmXA=="
            })
    void verifyPasswordAcceptsPublishedTestVectors(String password, String hash) {
        assertThat(PasswordHasher.verifyPassword(password, hash)).isEqualTo(VerificationResult.MATCH_NEEDS_REHASH);
        assertThat(PasswordHasher.verifyPassword(password + "x", hash)).isEqualTo(VerificationResult.MISMATCH);
    }

    /** The first is a PHC string. The others are in Django's formats, and the last is in Laravel's. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "$pbkdf2-sha256$i=20000,l=32$MDEyMzQ1Njc4OWFiY2RlZg$bMP7CavTkxOS/pfXlXPLw+tB8EqmFvSaN0hXSr1M6O0",
                "pbkdf2_sha256$20000$Qm3vT8xLp2Wa$9MU46EM+8M0wg7vK8Tp5WeE53KB0vha0ertxJrXkr8M=",
                "pbkdf2_sha1$1000$QP1TDTIu7kZsPaOJxIxR6i$QqMSuGNQHSN5yyfYgHnOuL95FUk=",
                "argon2$argon2id$v=19$m=102400,t=2,p=8$M0VHaUhYZGkwT2VxWmFjb3VOb2MzbA$kq5PQS4PlRZM6nxHkAHjp1NAp+flgI9r+mJu/gTeGfM",
                "bcrypt$$2b$04$FFwQGJoPCVCm49p0Ij1dPO.yxHh849zBOYEho8PQcLsnZWnEeG5Ly",
                "bcrypt_sha256$$2b$04$Mk/GH7I.QtjtTdK3UuFyFeSEfSCYOzoMyhCT9ePBiBnMgbaALh4Ve",
                "scrypt$16384$8j5cMz1M320gtDuyRH1XzB$8$5$IIlKsT0bKi8gnHcVByskYdRQXVVU3kFecLVKr1KZHh6sGbouGe2jnEuCON4Q+O5+icwTgzwPyIhwbi02aOn11g==",
                "$2y$04$6q6zrCHj.0JNcE.NAEwWg.zkWQ389hEZCrAJSSbqxvrbCHu9jRnJK"
            })
    void verifyAcceptsHashFormatsOfOtherFrameworks(String hash) {
        assertThat(PasswordHasher.verifyPassword("copper-meadow-19", hash))
                .isEqualTo(VerificationResult.MATCH_NEEDS_REHASH);
        assertThat(PasswordHasher.verifyPassword("copper-meadow-18", hash)).isEqualTo(VerificationResult.MISMATCH);
        assertThat(PasswordHasher.verifyPassword(hash, hash)).isEqualTo(VerificationResult.MISMATCH);
    }

    @Test
    void verifyDoesNotRequestRehashOfInputThatMayDifferFromPassword() {
        String password = "lantern-harbour-".repeat(6);
        String bcrypt = "$2b$04$hduQbJF.8e8Ps.e4EwFvseB6MAZCrbhOmS90Mlyc7duUaa/st7zZW";
        for (String input : List.of(password, password.substring(0, 95) + "X", password.substring(0, 72))) {
            assertThat(PasswordHasher.verifyPassword(input, bcrypt)).isEqualTo(VerificationResult.MATCH);
        }
        assertThat(PasswordHasher.verifyPassword(password.substring(0, 71), bcrypt))
                .isEqualTo(VerificationResult.MISMATCH);
        assertThat(PasswordHasher.verifyPassword(
                        "password\0", "$pbkdf2-sha1$i=4096$c2FsdA$SwB5AbdlSJq+rUnZJvch0GWkKcE="))
                .isEqualTo(VerificationResult.MATCH);

        String prehashed = "bcrypt_sha256$$2b$04$9EXmE6PHtc1jZm8v3w4xq.COMGNfpe9ALBr7Au9saISIdN.qEi72a";
        assertThat(PasswordHasher.verifyPassword(password, prehashed)).isEqualTo(VerificationResult.MATCH_NEEDS_REHASH);
        assertThat(PasswordHasher.verifyPassword(password.substring(0, 95) + "X", prehashed))
                .isEqualTo(VerificationResult.MISMATCH);
    }

    @Test
    void hashPasswordNormalizesInputAndUsesArgon2id() {
        String hash = PasswordHasher.hashPassword("caf\u00e9 au lait");
        assertThat(hash).startsWith("$argon2id$v=19$m=19456,t=2,p=1$");
        assertThat(PasswordHasher.verifyPassword("cafe\u0301 au lait", hash)).isEqualTo(VerificationResult.MATCH);
        assertThat(PasswordHasher.verifyPassword("anything", null)).isEqualTo(VerificationResult.MISMATCH);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$2a$15$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW",
                "$pbkdf2-sha1$i=2000001$c2FsdA$SwB5AbdlSJq+rUnZJvch0GWkKcE",
                "$argon2id$v=19$m=4194304,t=2,p=1$c29tZXNhbHQ$RdescudvJCsgt3ub+b+dWRWJTmaaJObG",
                "bcrypt$$2a$15$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW",
                "pbkdf2_sha1$2000001$salt$SwB5AbdlSJq+rUnZJvch0GWkKcE=",
                "scrypt$1048576$salt$8$1$SwB5AbdlSJq+rUnZJvch0GWkKcE=",
                "scrypt$1000$salt$8$1$SwB5AbdlSJq+rUnZJvch0GWkKcE=",
                "5f4dcc3b5aa765d61d8327deb882cf99"
            })
    void parseHashRejectsExcessiveCostAndUnknownFormat(String hash) {
        assertThatThrownBy(() -> PasswordHash.parse(hash)).isInstanceOf(InvalidValueException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "password",
                "PASSWORD",
                "ｐａｓｓｗｏｒｄ",
                "12345678",
                "88888888",
                "12341234",
                "qwertyuiop",
                "iloveyou",
                "password123",
                "woaini1314"
            })
    void passwordPolicyRejectsCommonPassword(String password) {
        assertThatThrownBy(() -> PasswordPolicy.NEW_PASSWORD.parseValue(StringNode.valueOf(password)))
                .hasMessageContaining("too common");
    }

    @Test
    void verifyPasswordShedsLoadWhenQueueIsFull() {
        int requestCount = 100 * Runtime.getRuntime().availableProcessors();
        List<String> results = IntStream.range(0, requestCount)
                .boxed()
                .gather(Gatherers.mapConcurrent(requestCount, _ -> {
                    try {
                        return PasswordHasher.verifyPassword("incorrect password", null)
                                .name();
                    } catch (ApiException e) {
                        return e.getErrorCode().name();
                    }
                }))
                .toList();
        assertThat(results).containsOnly("MISMATCH", "UNAVAILABLE");
    }
}
