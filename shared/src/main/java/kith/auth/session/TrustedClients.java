package kith.auth.session;

import java.time.Clock;
import kith.account.AccountRepository;
import kith.account.identifier.Identifier;
import kith.platform.id.UserId;

/**
 * Stores the client addresses from which each account has logged in. A trusted address has separate rate limits, so
 * other clients cannot lock the owner out.
 */
public final class TrustedClients {

    private final SessionRepository sessionRepository;
    private final AccountRepository accountRepository;
    private final Clock clock;

    public TrustedClients(SessionRepository sessionRepository, AccountRepository accountRepository, Clock clock) {
        this.sessionRepository = sessionRepository;
        this.accountRepository = accountRepository;
        this.clock = clock;
    }

    /** Makes the same calls whether or not an account has {@code identifier}. An unverified address trusts no client. */
    public boolean isTrustedClient(Identifier identifier, String clientAddress) {
        UserId userId = accountRepository.findOwnerIdOrDummyId(identifier);
        SessionRepository.AccountSessions stored = sessionRepository.getAccountSessions(userId, clock.instant());
        return stored.account()
                        .filter(account ->
                                identifier.kind() == Identifier.Kind.USERNAME || account.hasVerifiedAddress(identifier))
                        .isPresent()
                && stored.sessionList().trustedClients().stream()
                        .anyMatch(client -> client.hasAddress(userId, clientAddress));
    }
}
