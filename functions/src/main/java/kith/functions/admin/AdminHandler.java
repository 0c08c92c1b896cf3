package kith.functions.admin;

import kith.api.admin.AdminDataRoutes;
import kith.api.admin.AdminUserRoutes;
import kith.config.Application;
import kith.functions.http.PasswordFunction;

/** Serves the admin routes. */
public final class AdminHandler extends PasswordFunction {
    public AdminHandler() {
        this(Application.createFromEnvironment());
    }

    public AdminHandler(Application application) {
        super(application, AdminUserRoutes::createRoutes, AdminDataRoutes::createRoutes);
    }
}
