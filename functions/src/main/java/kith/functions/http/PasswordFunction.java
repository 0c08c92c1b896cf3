package kith.functions.http;

import java.io.IOException;
import java.util.stream.Stream;
import kith.account.AccountFeature;
import kith.account.identifier.Identifier;
import kith.account.password.PasswordHasher;
import kith.config.Application;
import tools.jackson.databind.node.StringNode;

/** Base class of the functions that hash passwords. Priming also loads Argon2 and the identifier normalization tables. */
public abstract class PasswordFunction extends ApiFunction {
    protected PasswordFunction(Application application, RouteFactory... routeFactories) {
        super(application, routeFactories);
    }

    @Override
    protected void primeHandler(Application primingApplication) throws IOException {
        super.primeHandler(primingApplication);
        AccountFeature accountFeature = primingApplication.getAccountFeature();
        var _ = PasswordHasher.verifyPassword("priming", PasswordHasher.hashPassword("priming"));
        Stream.of("priming", "priming@example.com", "+8613800138000")
                .forEach(login ->
                        accountFeature.getIdentifierParser().createLoginParser().parseValue(StringNode.valueOf(login)));
        var _ = accountFeature
                .getAccountRepository()
                .findAccountByIdentifier(Identifier.Kind.EMAIL.of("priming@example.com"));
    }
}
