package kith.functions.getuser;

import java.io.IOException;
import kith.account.identifier.IdentifierParser;
import kith.api.account.ProfileRoutes;
import kith.config.Application;
import kith.functions.http.ApiFunction;
import tools.jackson.databind.node.StringNode;

/**
 * Serves the profile routes, which are the hot path. On a cache hit, a read by id takes one Redis round trip and
 * returns the cached bytes unchanged.
 */
public final class GetUserHandler extends ApiFunction {
    public GetUserHandler() {
        this(Application.createFromEnvironment());
    }

    public GetUserHandler(Application application) {
        super(application, ProfileRoutes::createRoutes);
    }

    @Override
    protected void primeHandler(Application primingApplication) throws IOException {
        super.primeHandler(primingApplication);
        var _ = IdentifierParser.USERNAME.parseValue(StringNode.valueOf("priming"));
    }
}
