package kith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserFieldMappingTest extends CliTestHarness {
    private static final String BCRYPT_HASH = "$2y$04$6q6zrCHj.0JNcE.NAEwWg.zkWQ389hEZCrAJSSbqxvrbCHu9jRnJK";

    @ParameterizedTest
    @ValueSource(
            strings = {
                BCRYPT_HASH,
                "$2y$04$truncated",
                "$argon2id$v=19$m=7168,t=5,p=1$c2FsdA$aGFzaA",
                "$P$BqkT0x3Yb1mC8dLw9ZpR2uVn5hE7sJ.",
                "$unknown$c2FsdHNhbHQ$aGFzaGhhc2hoYXNo",
                "bcrypt_sha256$" + BCRYPT_HASH,
                "sha1$salt$5baa61e4",
                "pbkdf2:sha256:600000$salt$ab12",
                "{SSHA}aGFzaGhhc2hoYXNo",
                "5f4dcc3b5aa765d61d8327deb882cf99",
                "5f4dcc3b5aa765d61d8327deb882cf99:salt",
                "*2470C0C06DEE42FD1618BB99005ADCA2EC9D1E19",
                "X03MO1qnZdYdgyfeuILPmQ==",
                "W6ph5Mm5Pz8GgiULbPgzG37mj9g=",
                "XohImNooBHFR0OVvjcYpJ3NgPQ1qq73WKhHvch0VQtg=",
                "AQAAAAIAAYagAAAAEJx3k9Qm1vT8xLp2WaZ0c5Hn7Yb4RdFs6Ug2Ke8Mi1Oq3Sw5Ty7Ac9Eg0Ik2Mo4Qs6Uw"
            })
    void importSendsHashInPasswordColumnAsHash(String hash) throws IOException {
        CommandResult result = runImport("users", "username,password\n" + ("ada,\" " + hash + "\"\n").repeat(2));
        assertThat(getSentRows())
                .hasSize(2)
                .containsOnly(parseJson("{'username':'ada','passwordHash':'" + hash + "'}"));
        assertThat(result.stderr()).containsOnlyOnce("contains password hashes").doesNotContain(hash);
    }

    @ParameterizedTest
    @ValueSource(strings = {"copper-meadow-19", "$uper$ecret99", "{curly}braces", " spaces kept ", "!important1"})
    void importSendsPlaintextPasswordUnchanged(String password) throws IOException {
        runImport("users", "username,password\nada,\"" + password + "\"\n");
        assertThat(getSentRows()).containsExactly(parseJson("{'username':'ada','password':'" + password + "'}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            is_active             | f                   | disabled      | true
            Active                | 1                   | disabled      | false
            is_active             | 0.0                 | disabled      | true
            banned_at             |                     | disabled      | false
            is_banned             | yes                 | disabled      | true
            suspended_at          | 01/02/2024 10:00    | disabled      | true
            banned_until          | 2025-12-31          | disabled      | false
            banned_until          | 2026-01-02          | disabled      | true
            status                | Suspended           | disabled      | true
            state                 | blocked             | disabled      | true
            status                | unconfirmed         | emailVerified | false
            email_verified_at     | NULL                | emailVerified | false
            email_verified_at     | 0000-00-00 00:00:00 | emailVerified | false
            email_verified_at     | 2024-01-31 09:30:00 | emailVerified | true
            EmailConfirmed        | False               | emailVerified | false
            confirmed_at          |                     | emailVerified | false
            is_verified           | 0                   | phoneVerified | false
            phone_number_verified | FALSE               | phoneVerified | false
            """)
    void importMapsStateColumn(String column, String value, String field, String expected) throws IOException {
        String row = "ada,a@example.com,+14155550123," + (value == null ? "" : value);
        assertThat(runImport("users", "username,email,phone," + column + "\n" + row)
                        .exitCode())
                .isZero();
        assertThat(getSentRows().getFirst().path(field).asString()).isEqualTo(expected);
    }

    @Test
    void importDisablesUserIfAnyColumnDoes() throws IOException {
        runImport("users", "username,disabled,enabled,is_banned\nada,false,true,true\n");
        assertThat(getSentRows()).containsExactly(parseJson("{'username':'ada','disabled':true}"));
    }

    @ParameterizedTest
    @CsvSource({"status,2", "is_active,''", "deleted_at,maybe", "password,********", "state,pending"})
    void importRejectsRowWithAmbiguousValue(String column, String value) throws IOException {
        CommandResult result = runImport("users", "username," + column + "\nada," + value + "\n");
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stdout()).contains("in:2: " + column);
        assertThat(recordedRequests).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pwd",
                "Pass",
                "password_salt",
                "legacy_hash",
                "validated_on",
                "mail_ok",
                "activated",
                "mobile_verified",
                "ban",
                "account_locked",
                "is_approved",
                "LockoutEnd",
                "user_enabled",
                "can_login",
                "removed_at"
            })
    void importStopsAtUnmappedSecurityColumn(String column) throws IOException {
        String fileContent = "username," + column + "\nada,\nbob,hunter2\n";
        CommandResult result = runImport("users", fileContent);
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stderr()).contains("in:2: the field '" + column + "' looks like");
        assertThat(recordedRequests).isEmpty();

        assertThat(runImport("users", fileContent, "--ignore-fields", column).stderr())
                .contains("Fields not imported: " + column);
        assertThat(getSentRows()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            {'username':'ada','clave':'$2b$10$abc'}                         ; clave
            {'username':'ada','services':{'password':{'bcrypt':'x'}}}       ; services.password
            {'username':'ada','emails':[{'verified':false}]}                ; emails.verified
            {'username':'ada','passwordHash':'x','encrypted_password':'y'}  ; encrypted_password
            {'user_id':'auth0|1','app_metadata':{'banned':true}}            ; app_metadata.banned
            {'localId':'f1','suspended':true}                               ; suspended
            {'sub':'s','UserStatus':'CONFIRMED','Attributes':[{'Name':'custom:banned','Value':'1'}]} ; custom:banned
            """)
    void importStopsAtUnmappedJsonField(String row, String expectedPath) throws IOException {
        CommandResult result = runImport("users", parseJson(row).toString());
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.stderr()).contains("the field '" + expectedPath + "' looks like");
    }

    @Test
    void importListsUnrelatedColumnsWithoutStopping() throws IOException {
        String columns = "state,marital_status,last_active_at,banner_url,hashtags,notifications_enabled,"
                + "password_changed_at,passport,city_block";
        CommandResult result = runImport("users", "username," + columns + "\nada,CA" + ",x".repeat(8) + "\n");
        assertThat(result.exitCode()).isZero();
        assertThat(result.stderr()).contains("Fields not imported: " + columns.replace(",", ", "));
    }

    @Test
    void importDropsNonTextAndOversizedProfileFields() throws IOException {
        CommandResult result = runImport(
                "users",
                parseJson("{'id':7,'username':[],'nickname':{},'avatarUrl':'data:" + "A".repeat(1_100_000) + "'}")
                        .toString());
        assertThat(getSentRows()).containsExactly(parseJson("{'externalId':'7'}"));
        assertThat(result.stderr()).contains("username was dropped", "nickname was dropped", "avatarUrl was dropped");
    }

    @Test
    void importReadsCognitoCsv() throws IOException {
        runImport("users", """
                name,email,email_verified,birthdate,phone_number,phone_number_verified,cognito:mfa_enabled,cognito:username
                Doe\\, J\\n,j@example.com,TRUE,02/01/1985,+14155550123,,FALSE,jane
                """);
        assertThat(getSentRows()).containsExactly(parseJson("""
                {'username':'jane','email':'j@example.com','emailVerified':true,'phone':'+14155550123',
                 'phoneVerified':false,'nickname':'Doe, J\\\\n','birthDate':'1985-02-01'}"""));
    }

    @Test
    void importReadsAuth0CustomHashesAndRejectsUnsupportedOnes() throws IOException {
        CommandResult result = runImport("users", """
                [{"email":"a@example.com","custom_password_hash":{"algorithm":"pbkdf2","hash":{"value":"$pbkdf2-RSA-SHA512$i=9,l=64$c2E$aGE"}}},
                 {"email":"b@example.com","password_hash":"$2b$10$a","blocked":true},
                 {"email":"c@example.com","custom_password_hash":{"algorithm":"md5","hash":{"value":"ab"}}},
                 {"email":"d@example.com","custom_password_hash":{"algorithm":"bcrypt","hash":{"value":"$2b$10$a"},"salt":{"value":"s"}}}]
                """);
        assertThat(getSentRows()).containsExactly(parseJson("""
                {'email':'a@example.com','emailVerified':false,'passwordHash':'$pbkdf2-sha512$i=9,l=64$c2E$aGE'}"""), parseJson("""
                {'email':'b@example.com','emailVerified':false,'disabled':true,'passwordHash':'$2b$10$a'}"""));
        assertThat(result.stdout())
                .contains("in:3: custom_password_hash.algorithm 'md5'", "in:4: custom_password_hash.salt");
    }

    @Test
    void importRejectsRowWithContainerInsteadOfHashParameter() throws IOException {
        CommandResult result = runImport("users", """
                [{"email":"a@example.com","custom_password_hash":{"algorithm":{}}},
                 {"email":"b@example.com","custom_password_hash":{"algorithm":"bcrypt","hash":{"value":"$2b$10$a"},"password":{"encoding":[]}}}]
                """);
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stdout())
                .contains("in:1: custom_password_hash.algorithm", "in:2: custom_password_hash.password.encoding");
    }

    @Test
    void importReadsClerkApiUsers() throws IOException {
        CommandResult result = runImport("users", """
                [{"id":"user_1","primary_email_address_id":"e2","password_enabled":true,"banned":true,"locked":false,
                  "delete_self_enabled":true,"verification_attempts_remaining":100,"phone_numbers":[],"email_addresses":[
                   {"id":"e1","email_address":"a@example.com","verification":{"status":"verified"}},
                   {"id":"e2","email_address":"b@example.com","verification":{"status":"unverified"}}]},
                 {"id":"user_2","password_hasher":"scrypt_firebase","password_digest":"aGFzaA==$c2FsdA==$a2V5$Bw==$8$14"},
                 {"id":"user_3","password_hasher":"bcrypt_peppered","password_digest":"$2b$10$a$pepper"}]
                """);
        assertThat(getSentRows()).containsExactly(parseJson("""
                {'externalId':'user_1','email':'b@example.com','emailVerified':false,'disabled':true}"""), parseJson("""
                {'externalId':'user_2','passwordHash':'$firebase-scrypt$ln=14,r=8$c2FsdA==$aGFzaA==$Bw==$a2V5'}"""));
        assertThat(result.stdout()).contains("in:6: password_hasher 'bcrypt_peppered' is not supported");
    }

    @Test
    void importReadsDjangoFixtureAndNeverSendsItsPasswordAsPlaintext() throws IOException {
        runImport("users", """
                [{"model":"auth.user","pk":7,"fields":{"password":"abJnggxhB/yWI","username":"ada","is_active":false,
                  "email":"","date_joined":"2024-01-31T09:30:00Z","groups":[]}}]
                """);
        assertThat(getSentRows()).containsExactly(parseJson("""
                {'externalId':'7','username':'ada','disabled':true,'createdAt':'2024-01-31T09:30:00Z',
                 'passwordHash':'abJnggxhB/yWI'}"""));
    }

    @ParameterizedTest
    @ValueSource(strings = {" x ", "", "NULL"})
    void importSendsExportRowUnchanged(String text) throws IOException {
        var exportRow = parseJson("""
                {'id':'00000000000000aa','username':'Işıl','usernameKey':'işıl','externalId':'%s','gender':'%s',
                 'nickname':'a@example.com','publicAttributes':{'password':1.50},'privateConnections':false,
                 'createdAt':'2024-01-02T03:04:05Z','version':1,'disabled':false,'passwordHash':null}""".formatted(text, text));
        runImport("users", exportRow.toString());
        assertThat(getSentRows()).singleElement().hasToString(exportRow.toString());
    }

    @Test
    void importWithUpdateSendsFlagAndReportsNotesByLine() throws IOException {
        enqueueResponse(200, "{'created':1,'updated':1,'notes':[{'row':1,'note':'nickname was dropped'}]}");
        CommandResult result = runImport("users", "username\nada\n\nbob\n", "--update", "--json");
        assertThat(recordedRequests.getFirst().body().path("update").asBoolean())
                .isTrue();
        assertThat(result.exitCode()).isZero();
        assertThat(parseJson(result.stdout()).path("updated").asInt()).isEqualTo(1);
        assertThat(parseJson(result.stdout()).path("notes"))
                .containsExactly(parseJson("{'line':4,'note':'nickname was dropped'}"));
        assertThat(runImport("follows", "1 2", "--update").exitCode()).isEqualTo(2);
    }
}
