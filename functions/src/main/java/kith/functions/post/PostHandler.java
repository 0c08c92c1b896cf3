package kith.functions.post;

import kith.api.post.PostRoutes;
import kith.config.Application;
import kith.functions.http.ApiFunction;

/** Serves the post routes. */
public final class PostHandler extends ApiFunction {
    public PostHandler() {
        this(Application.createFromEnvironment());
    }

    public PostHandler(Application application) {
        super(application, PostRoutes::createRoutes);
    }
}
