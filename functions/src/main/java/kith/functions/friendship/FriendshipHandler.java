package kith.functions.friendship;

import kith.api.graph.RelationshipRoutes;
import kith.config.Application;
import kith.functions.http.ApiFunction;

/** Serves {@link RelationshipRoutes}: friendships, follows and blocks. Named after its deployed function. */
public final class FriendshipHandler extends ApiFunction {
    public FriendshipHandler() {
        this(Application.createFromEnvironment());
    }

    public FriendshipHandler(Application application) {
        super(application, RelationshipRoutes::createRoutes);
    }
}
