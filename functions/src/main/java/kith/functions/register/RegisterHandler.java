package kith.functions.register;

import kith.api.auth.RegistrationRoutes;
import kith.config.Application;
import kith.functions.http.PasswordFunction;

/** Serves the verification code and registration routes. */
public final class RegisterHandler extends PasswordFunction {
    public RegisterHandler() {
        this(Application.createFromEnvironment());
    }

    public RegisterHandler(Application application) {
        super(application, RegistrationRoutes::createRoutes);
    }
}
