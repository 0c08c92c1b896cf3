package kith.auth.session;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import kith.platform.crypto.Digests;
import kith.platform.id.UserId;

/** A client address that an account has logged in from. The latest ones are stored in the account's Sessions item. */
record TrustedClient(String addressDigest, Instant expiresAt) {
    private static final Duration TRUST_PERIOD = Duration.ofDays(30);
    private static final int MAX_PER_ACCOUNT = 10;

    /** Returns {@code clients} with the trust in {@code clientAddress} started or renewed. */
    static List<TrustedClient> addClient(
            List<TrustedClient> clients, UserId userId, String clientAddress, Instant now) {
        return Stream.concat(
                        Stream.of(new TrustedClient(computeDigest(userId, clientAddress), now.plus(TRUST_PERIOD))),
                        clients.stream().filter(client -> !client.hasAddress(userId, clientAddress)))
                .limit(MAX_PER_ACCOUNT)
                .toList();
    }

    boolean hasAddress(UserId userId, String clientAddress) {
        return addressDigest.equals(computeDigest(userId, clientAddress));
    }

    private static String computeDigest(UserId userId, String clientAddress) {
        return Digests.computeSha256Hex(userId + " " + clientAddress).substring(0, 20);
    }
}
