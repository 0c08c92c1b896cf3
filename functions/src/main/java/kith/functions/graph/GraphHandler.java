package kith.functions.graph;

import kith.api.graph.GraphRoutes;
import kith.config.Application;
import kith.functions.http.ApiFunction;

/** Serves the graph query routes. */
public final class GraphHandler extends ApiFunction {
    public GraphHandler() {
        this(Application.createFromEnvironment());
    }

    public GraphHandler(Application application) {
        super(application, GraphRoutes::createRoutes);
    }
}
