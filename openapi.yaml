# The list of routes. After a change, run `./kith generate`, which derives the following from each operation:
# - its event in template.yaml, on the function `x-function`, with the capitalized `operationId` as the logical id
# - its sample in events/, from the `example` of each parameter and of the request body
# - its row in docs/api.md
openapi: 3.1.0
info:
  title: Kith
  version: 0.1.0
  license: {name: Apache-2.0, identifier: Apache-2.0}
  description: Accounts, sessions, the social graph, posts and orders. docs/api.md has the conventions and limits.
servers: [{url: /}]
security: [{bearer: []}, {cookie: []}]
paths:
  /v1/codes:
    post:
      operationId: postCodes
      x-function: RegisterFunction
      tags: [Accounts]
      summary: Send a one-time code
      description: The response is the same whether or not an account has the address. A code has 6 digits, expires after 10 minutes, allows 5 attempts and is single-use.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, purpose]
              properties: {to: {type: string}, purpose: {type: string, enum: [verify, reset]}}
              additionalProperties: false
            example: {to: mei@example.com, purpose: verify}
      responses: {'202': {description: Accepted}, default: {$ref: '#/components/responses/Problem'}}
  /v1/users:
    post:
      operationId: postUsers
      x-function: RegisterFunction
      tags: [Accounts]
      summary: Register an account
      description: An email address or phone number requires the code that was sent to it. The code of a 409 is `username_taken`, `email_taken` or `phone_taken`.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [username, password]
              properties:
                username: {$ref: '#/components/schemas/Username'}
                password: {$ref: '#/components/schemas/NewPassword'}
                nickname: {type: string, maxLength: 64, description: Must be empty or contain a visible character.}
                email: {type: string}
                emailCode: {type: string, pattern: '^[0-9]{6}$'}
                phone: {type: string}
                phoneCode: {type: string, pattern: '^[0-9]{6}$'}
              additionalProperties: false
            example: {username: mei, password: tram-violet-42}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getUsers
      x-function: GetUserFunction
      tags: [Accounts]
      summary: Get up to 100 profiles by comma-separated ids
      description: Returns the profiles in request order, and omits those that are not found.
      parameters:
        - name: ids
          in: query
          required: true
          description: Comma-separated user ids.
          example: 345af35dbc5536cd,345af35dc37fdd2e
          schema: {type: string}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties: {items: {type: array, items: {$ref: '#/components/schemas/Profile'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sessions:
    post:
      operationId: postSessions
      x-function: LoginFunction
      tags: [Sessions]
      summary: Log in
      description: '`login` is an email address if it contains `@`, otherwise a username if it contains a letter, and otherwise a phone number. A login with `device` replaces the earlier session of that device, and a 21st session revokes the oldest. The response also sets the session cookie.'
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [login, password]
              properties:
                login: {type: string}
                password: {type: string, minLength: 1, maxLength: 256}
                device: {type: string, minLength: 1, maxLength: 100}
              additionalProperties: false
            example: {login: mei, password: tram-violet-42}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Login'}}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getSessions
      x-function: LoginFunction
      tags: [Sessions]
      summary: List the caller's sessions
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [id, device, createdAt, expiresAt, current]
                      properties:
                        id: {type: string}
                        device: {type: [string, 'null']}
                        createdAt: {type: string, format: date-time}
                        expiresAt: {type: string, format: date-time}
                        current: {type: boolean}
                  next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSessions
      x-function: LoginFunction
      tags: [Sessions]
      summary: Revoke all sessions
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/sessions/current:
    put:
      operationId: putSessionsCurrent
      x-function: LoginFunction
      tags: [Sessions]
      summary: Renew the current session for 30 days
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [expiresAt]
                properties: {expiresAt: {type: string, format: date-time}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSessionsCurrent
      x-function: LoginFunction
      tags: [Sessions]
      summary: Log out, revoking the current session
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/sessions/{id}:
    delete:
      operationId: deleteSessionsById
      x-function: LoginFunction
      tags: [Sessions]
      summary: Revoke one session
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me:
    get:
      operationId: getMe
      x-function: GetUserFunction
      tags: [Accounts]
      summary: Get the caller's account
      description: The response has an `ETag` header.
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchMe
      x-function: AccountFunction
      tags: [Accounts]
      summary: Update the caller's account
      description: 'A JSON merge patch: null clears a field, and `publicAttributes` merges key by key. After a rename, the previous username is reserved for the caller for 14 days.'
      parameters: [{$ref: '#/components/parameters/IfMatch'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username: {$ref: '#/components/schemas/Username'}
                nickname: {type: [string, 'null'], maxLength: 64, description: Must be empty or contain a visible character.}
                bio: {type: [string, 'null'], maxLength: 1000}
                avatarUrl:
                  type: [string, 'null']
                  minLength: 1
                  maxLength: 2048
                  description: An http or https URL.
                gender: {type: [string, 'null'], maxLength: 32}
                publicAttributes: {type: [object, 'null'], description: 'Application-defined JSON, at most 4 KiB. A serialized number may have at most 1,000 characters.'}
                birthDate: {type: [string, 'null'], format: date, description: From 1900 to today.}
                discoverableByEmail: {type: boolean}
                discoverableByPhone: {type: boolean}
                privateConnections: {type: boolean}
              additionalProperties: false
            example: {bio: Grows tomatoes}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}:
    get:
      operationId: getUsersById
      x-function: GetUserFunction
      tags: [Accounts]
      summary: Get a profile
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/lookup:
    post:
      operationId: postUsersLookup
      x-function: GetUserFunction
      tags: [Accounts]
      summary: Look up a user by identifier
      description: Returns 404 if the user does not exist or is not discoverable by that identifier.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {username: {type: string}, email: {type: string}, phone: {type: string}}
              additionalProperties: false
              minProperties: 1
              maxProperties: 1
            example: {username: mei}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Profile'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/password:
    put:
      operationId: putMePassword
      x-function: AccountFunction
      tags: [Accounts]
      summary: Change the password, and revoke all other sessions
      description: Also invalidates unused reset codes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [currentPassword, newPassword]
              properties:
                currentPassword: {type: string, minLength: 1, maxLength: 256}
                newPassword: {$ref: '#/components/schemas/NewPassword'}
              additionalProperties: false
            example: {currentPassword: tram-violet-42, newPassword: second-lantern-7}
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/password-resets:
    post:
      operationId: postPasswordResets
      x-function: AccountFunction
      tags: [Accounts]
      summary: Reset the password with a code, and revoke all sessions
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, code, newPassword]
              properties:
                to: {type: string}
                code: {type: string, pattern: '^[0-9]{6}$'}
                newPassword: {$ref: '#/components/schemas/NewPassword'}
              additionalProperties: false
            example: {to: mei@example.com, code: '123456', newPassword: second-lantern-7}
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/deletion:
    post:
      operationId: postMeDeletion
      x-function: AccountFunction
      tags: [Accounts]
      summary: Delete the caller's account
      description: The account is deleted immediately, and its data is purged asynchronously.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties: {password: {type: string, minLength: 1, maxLength: 256}}
              additionalProperties: false
            example: {password: tram-violet-42}
      responses: {'202': {description: Accepted}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/export:
    get:
      operationId: getMeExport
      x-function: AccountFunction
      tags: [Accounts]
      summary: Export the caller's data
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [type, data]
                      properties:
                        type:
                          type: string
                          enum:
                            - account
                            - session
                            - friend
                            - incomingRequest
                            - outgoingRequest
                            - following
                            - follower
                            - block
                            - post
                            - purchase
                            - sale
                        data: {type: object}
                  next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/email:
    put:
      operationId: putMeEmail
      x-function: AccountFunction
      tags: [Accounts]
      summary: Set the email address
      description: Adds or replaces it. A notification is sent to the previous address.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [email, code, password]
              properties:
                email: {type: string}
                code: {type: string, pattern: '^[0-9]{6}$'}
                password: {type: string, minLength: 1, maxLength: 256}
              additionalProperties: false
            example: {email: mei@example.com, code: '123456', password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteMeEmail
      x-function: AccountFunction
      tags: [Accounts]
      summary: Remove the email address
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties: {password: {type: string, minLength: 1, maxLength: 256}}
              additionalProperties: false
            example: {password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/email/removal:
    post:
      operationId: postMeEmailRemoval
      x-function: AccountFunction
      tags: [Accounts]
      summary: Remove the email address, for clients and proxies that drop a DELETE body
      description: Equivalent to `DELETE /v1/me/email`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties: {password: {type: string, minLength: 1, maxLength: 256}}
              additionalProperties: false
            example: {password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/phone:
    put:
      operationId: putMePhone
      x-function: AccountFunction
      tags: [Accounts]
      summary: Set the phone number
      description: Adds or replaces it. A notification is sent to the previous address.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [phone, code, password]
              properties:
                phone: {type: string}
                code: {type: string, pattern: '^[0-9]{6}$'}
                password: {type: string, minLength: 1, maxLength: 256}
              additionalProperties: false
            example: {phone: '+8613800138000', code: '123456', password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteMePhone
      x-function: AccountFunction
      tags: [Accounts]
      summary: Remove the phone number
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties: {password: {type: string, minLength: 1, maxLength: 256}}
              additionalProperties: false
            example: {password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/phone/removal:
    post:
      operationId: postMePhoneRemoval
      x-function: AccountFunction
      tags: [Accounts]
      summary: Remove the phone number, for clients and proxies that drop a DELETE body
      description: Equivalent to `DELETE /v1/me/phone`.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [password]
              properties: {password: {type: string, minLength: 1, maxLength: 256}}
              additionalProperties: false
            example: {password: tram-violet-42}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/friends/{id}:
    put:
      operationId: putMeFriendsById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Send or accept a friend request
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [state]
                properties: {state: {type: string, enum: [requested, friends]}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteMeFriendsById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Cancel or decline a friend request, or remove a friend
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/following/{id}:
    put:
      operationId: putMeFollowingById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Follow a user
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
    delete:
      operationId: deleteMeFollowingById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Unfollow a user
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/followers/{id}:
    delete:
      operationId: deleteMeFollowersById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Remove a follower
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/blocks/{id}:
    put:
      operationId: putMeBlocksById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Block a user
      description: Hides the two users from each other on every route, and removes their friendship, friend requests and follows.
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
    delete:
      operationId: deleteMeBlocksById
      x-function: FriendshipFunction
      tags: [Graph]
      summary: Unblock a user
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/me/blocks:
    get:
      operationId: getMeBlocks
      x-function: FriendshipFunction
      tags: [Graph]
      summary: List blocked users
      parameters: [{$ref: '#/components/parameters/Limit'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Entries'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/friend-requests:
    get:
      operationId: getMeFriendRequests
      x-function: FriendshipFunction
      tags: [Graph]
      summary: List pending friend requests
      parameters:
        - {name: direction, in: query, example: incoming, schema: {type: string, enum: [incoming, outgoing], default: incoming}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Entries'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/friends:
    get:
      operationId: getUsersByIdFriends
      x-function: GraphFunction
      tags: [Graph]
      summary: List friends
      description: Returns 403 if the user is not the caller and has `privateConnections`.
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Entries'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/following:
    get:
      operationId: getUsersByIdFollowing
      x-function: GraphFunction
      tags: [Graph]
      summary: List followed users
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Entries'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/followers:
    get:
      operationId: getUsersByIdFollowers
      x-function: GraphFunction
      tags: [Graph]
      summary: List followers
      description: Eventually consistent. A new follow may take a few seconds to appear.
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Entries'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/mutual-friends:
    get:
      operationId: getUsersByIdMutualFriends
      x-function: GraphFunction
      tags: [Graph]
      summary: List mutual friends
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [count, items, next]
                properties:
                  count: {type: integer}
                  items: {type: array, items: {$ref: '#/components/schemas/Profile'}}
                  next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/relationship:
    get:
      operationId: getUsersByIdRelationship
      x-function: GraphFunction
      tags: [Graph]
      summary: Get the caller's relationship with a user
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [friend, following, followedBy, blocking]
                properties:
                  friend: {type: string, enum: [none, requested, incoming, friends]}
                  following: {type: boolean}
                  followedBy: {type: boolean}
                  blocking: {type: boolean}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/stats:
    get:
      operationId: getUsersByIdStats
      x-function: GraphFunction
      tags: [Graph]
      summary: Get a user's counts, which are the same for every viewer
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [friends, followers, following, posts]
                properties:
                  friends: {type: integer}
                  followers: {type: integer}
                  following: {type: integer}
                  posts: {type: integer}
        default: {$ref: '#/components/responses/Problem'}
  /v1/users/{id}/degree:
    get:
      operationId: getUsersByIdDegree
      x-function: GraphFunction
      tags: [Graph]
      summary: Get the degree of separation from a user
      description: '`via` contains the intermediate users. If the degree exceeds `max`, `degree` is null and `label` has the form `3+`. `exact` is false if the search exhausted its budget, and `label` then gives the depth that it reached.'
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {name: max, in: query, example: 3, schema: {type: integer, minimum: 1, maximum: 6, default: 3}}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [degree, label, exact, via]
                properties:
                  degree: {type: [integer, 'null']}
                  label: {type: string}
                  exact: {type: boolean}
                  via: {type: array, items: {$ref: '#/components/schemas/Profile'}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/suggestions:
    get:
      operationId: getMeSuggestions
      x-function: GraphFunction
      tags: [Graph]
      summary: List friends of friends, by descending mutual friend count
      parameters: [{$ref: '#/components/parameters/Limit'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items]
                properties:
                  items:
                    type: array
                    items:
                      type: object
                      required: [user, mutualCount]
                      properties: {user: {$ref: '#/components/schemas/Profile'}, mutualCount: {type: integer}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/posts:
    post:
      operationId: postPosts
      x-function: PostFunction
      tags: [Posts]
      summary: Create a post
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [content]
              properties:
                title: {type: [string, 'null'], maxLength: 200}
                content: {type: string, minLength: 1, maxLength: 10000, description: Must contain a visible character.}
              additionalProperties: false
            example: {title: 周末, content: 我爱北京的秋天}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Post'}}}}
        default: {$ref: '#/components/responses/Problem'}
    get:
      operationId: getPosts
      x-function: SearchFunction
      tags: [Posts]
      summary: Search posts
      description: Returns the posts that contain every word of `q`, which has no query syntax. Chinese, Japanese, Korean and Thai match by substring. Returns 501 if search is disabled.
      parameters:
        - {name: q, in: query, example: 北京, schema: {type: string, maxLength: 200}}
        - {name: author, in: query, schema: {type: string, pattern: '^[0-7][0-9a-f]{15}$'}}
        - {name: from, in: query, description: Inclusive., schema: {type: string, format: date-time}}
        - {name: to, in: query, description: Inclusive., schema: {type: string, format: date-time}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Posts'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/posts/{id}:
    get:
      operationId: getPostsById
      x-function: PostFunction
      tags: [Posts]
      summary: Get a post
      description: The response has an `ETag` header.
      parameters: [{$ref: '#/components/parameters/OwnerScopedId'}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Post'}}}}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchPostsById
      x-function: PostFunction
      tags: [Posts]
      summary: Update a post, as its author
      parameters: [{$ref: '#/components/parameters/OwnerScopedId'}, {$ref: '#/components/parameters/IfMatch'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: [string, 'null'], maxLength: 200}
                content: {type: string, minLength: 1, maxLength: 10000, description: Must contain a visible character.}
              additionalProperties: false
            example: {content: Edited}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Post'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deletePostsById
      x-function: PostFunction
      tags: [Posts]
      summary: Delete a post, as its author
      parameters: [{$ref: '#/components/parameters/OwnerScopedId'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/users/{id}/posts:
    get:
      operationId: getUsersByIdPosts
      x-function: PostFunction
      tags: [Posts]
      summary: List a user's posts
      parameters:
        - {$ref: '#/components/parameters/Id'}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Posts'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/orders:
    post:
      operationId: postOrders
      x-function: OrderFunction
      tags: [Orders]
      summary: Create an order
      description: Kith records the order and does not process payments.
      parameters: [{$ref: '#/components/parameters/IdempotencyKey'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sellerId, amount, currency]
              properties:
                sellerId: {type: string, pattern: '^[0-7][0-9a-f]{15}$'}
                amount: {type: integer, minimum: 1, maximum: 9007199254740991, description: In minor units.}
                currency: {type: string, pattern: '^[A-Z]{3}$', description: ISO 4217.}
                detail: {description: 'Application-defined JSON, at most 4 KiB. A serialized number may have at most 1,000 characters.'}
              additionalProperties: false
            example: {sellerId: 345af35dc37fdd2e, amount: 1250, currency: CNY}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/orders/{id}:
    get:
      operationId: getOrdersById
      x-function: OrderFunction
      tags: [Orders]
      summary: Get an order, as its buyer or seller
      parameters: [{$ref: '#/components/parameters/OwnerScopedId'}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/orders/{id}/status:
    put:
      operationId: putOrdersByIdStatus
      x-function: OrderFunction
      tags: [Orders]
      summary: Change an order's status
      description: The seller sets `paid`, then `shipped`; the buyer sets `completed`; either sets `cancelled` while it is `placed`. Repeating the current status returns 200, the wrong party gets 403, and an invalid transition gets 409.
      parameters: [{$ref: '#/components/parameters/OwnerScopedId'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties: {status: {$ref: '#/components/schemas/Status'}}
              additionalProperties: false
            example: {status: cancelled}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me/orders:
    get:
      operationId: getMeOrders
      x-function: OrderFunction
      tags: [Orders]
      summary: List the caller's orders
      parameters:
        - {name: role, in: query, example: buyer, schema: {type: string, enum: [buyer, seller], default: buyer}}
        - {$ref: '#/components/parameters/Limit'}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/Order'}}
                  next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/users:
    post:
      operationId: postAdminUsers
      x-function: AdminFunction
      tags: [Operators]
      summary: Create a user without verification codes
      security: [{iam: []}, {operatorKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username: {$ref: '#/components/schemas/Username'}
                nickname: {type: [string, 'null'], maxLength: 64, description: Must be empty or contain a visible character.}
                bio: {type: [string, 'null'], maxLength: 1000}
                avatarUrl:
                  type: [string, 'null']
                  minLength: 1
                  maxLength: 2048
                  description: An http or https URL.
                gender: {type: [string, 'null'], maxLength: 32}
                publicAttributes: {type: [object, 'null'], description: 'Application-defined JSON, at most 4 KiB. A serialized number may have at most 1,000 characters.'}
                birthDate: {type: [string, 'null'], format: date, description: From 1900 to today.}
                discoverableByEmail: {type: boolean}
                discoverableByPhone: {type: boolean}
                privateConnections: {type: boolean}
                email: {type: string}
                phone: {type: string}
                emailVerified: {type: boolean}
                phoneVerified: {type: boolean}
                externalId: {type: string, minLength: 1, maxLength: 255}
                password: {$ref: '#/components/schemas/NewPassword'}
                passwordHash: {type: string}
                disabled: {type: boolean}
                createdAt: {type: string, format: date-time}
              additionalProperties: false
            example: {username: omar, externalId: crm-17}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: '#/components/schemas/OperatorAccount'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/users/lookup:
    post:
      operationId: postAdminUsersLookup
      x-function: AdminFunction
      tags: [Operators]
      summary: Look up any account by identifier
      security: [{iam: []}, {operatorKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                username: {type: string}
                email: {type: string}
                phone: {type: string}
                externalId: {type: string}
              additionalProperties: false
              minProperties: 1
              maxProperties: 1
            example: {externalId: crm-17}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/OperatorAccount'}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/users/{id}:
    get:
      operationId: getAdminUsersById
      x-function: AdminFunction
      tags: [Operators]
      summary: Get any account
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: '#/components/schemas/OperatorAccount'}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAdminUsersById
      x-function: AdminFunction
      tags: [Operators]
      summary: Delete a user
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'202': {description: Accepted}, default: {$ref: '#/components/responses/Problem'}}
  /v1/admin/users/{id}/sessions:
    post:
      operationId: postAdminUsersByIdSessions
      x-function: AdminFunction
      tags: [Operators]
      summary: Create a session for a user that your backend has authenticated
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {device: {type: string, minLength: 1, maxLength: 100}}
              additionalProperties: false
            example: {device: sso}
      responses:
        "201": {description: Created, content: {application/json: {schema: {$ref: '#/components/schemas/Login'}}}}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteAdminUsersByIdSessions
      x-function: AdminFunction
      tags: [Operators]
      summary: Revoke all of a user's sessions
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/admin/users/{id}/disabled:
    put:
      operationId: putAdminUsersByIdDisabled
      x-function: AdminFunction
      tags: [Operators]
      summary: Disable an account
      description: Revokes all sessions and rejects logins. The profile stays visible.
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
    delete:
      operationId: deleteAdminUsersByIdDisabled
      x-function: AdminFunction
      tags: [Operators]
      summary: Enable an account
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Id'}]
      responses: {'204': {description: No Content}, default: {$ref: '#/components/responses/Problem'}}
  /v1/admin/imports/{kind}:
    post:
      operationId: postAdminImportsByKind
      x-function: AdminFunction
      tags: [Operators]
      summary: Import a batch of rows
      description: Idempotent, and never recreates a deleted user. Rows have the export format; an edge may also be `{from, to}` and a post may have `author`, each an externalId or a username.
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Kind'}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows]
              properties:
                rows: {type: array, items: {type: object}, maxItems: 1000}
                createUsers: {type: boolean}
                dryRun: {type: boolean}
                update:
                  type: boolean
                  description: Users only. Applies each row to its existing account, except to fields that were edited after the import. An absent field is kept and null clears it. A changed password or `disabled` flag revokes the account's sessions.
              additionalProperties: false
            example: {rows: [{from: crm-17, to: crm-18}], createUsers: true}
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [created, existing, selfLoops, usersCreated, refused, updated, notes]
                properties:
                  created: {type: integer}
                  existing: {type: integer}
                  selfLoops: {type: integer}
                  usersCreated: {type: integer}
                  refused:
                    type: array
                    items:
                      type: object
                      required: [row, reason]
                      properties: {row: {type: integer}, reason: {type: string}}
                  updated: {type: integer, description: Accounts that `update` changed. They are not counted in `existing`.}
                  notes:
                    type: array
                    description: Accepted rows that were not applied as given, such as an invalid username, nickname or avatarUrl that was dropped.
                    items:
                      type: object
                      required: [row, note]
                      properties: {row: {type: integer}, note: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/exports/{kind}:
    get:
      operationId: getAdminExportsByKind
      x-function: AdminFunction
      tags: [Operators]
      summary: Export a page of rows, including password hashes
      security: [{iam: []}, {operatorKey: []}]
      parameters: [{$ref: '#/components/parameters/Kind'}, {$ref: '#/components/parameters/Cursor'}]
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required: [items, next]
                properties:
                  items: {type: array, items: {$ref: '#/components/schemas/ExportedRow'}}
                  next: {type: [string, 'null']}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/audit:
    post:
      operationId: postAdminAudit
      x-function: AdminFunction
      tags: [Operators]
      summary: Audit one page
      description: Repeat the request with `next` as `cursor` until `next` is null.
      security: [{iam: []}, {operatorKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties: {repair: {type: boolean}, cursor: {type: [string, 'null']}}
              additionalProperties: false
            example: {repair: false}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Progress'}}}}
        default: {$ref: '#/components/responses/Problem'}
  /v1/admin/search/rebuild:
    post:
      operationId: postAdminSearchRebuild
      x-function: AdminFunction
      tags: [Operators]
      summary: Rebuild one page of the search index
      security: [{iam: []}, {operatorKey: []}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, properties: {cursor: {type: [string, 'null']}}, additionalProperties: false}
            example: {}
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: '#/components/schemas/Progress'}}}}
        default: {$ref: '#/components/responses/Problem'}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    cookie: {type: apiKey, in: cookie, name: __Host-kith_session}
    iam: {type: apiKey, in: header, name: Authorization, description: 'SigV4 for execute-api, on AWS.'}
    operatorKey: {type: apiKey, in: header, name: X-Operator-Key, description: Local stack only.}
  parameters:
    Id: {name: id, in: path, required: true, example: 345af35dc37fdd2e, schema: {type: string}}
    OwnerScopedId:
      name: id
      in: path
      required: true
      description: The id of a post or an order.
      example: 345af35dbc5536cd1a2d07a3680e2dab7897d186
      schema: {type: string}
    Kind:
      name: kind
      in: path
      required: true
      example: friendships
      schema: {type: string, enum: [users, friendships, requests, follows, blocks, posts, orders]}
    Limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
    Cursor: {name: cursor, in: query, description: '`next` from the previous page.', schema: {type: string}}
    IfMatch:
      name: If-Match
      in: header
      description: The `ETag` of an earlier response. Returns 412 if it is stale.
      schema: {type: string}
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: For 24 hours, the same key and body return the same id. The same key with a different body returns 409.
      schema: {type: string, minLength: 1, maxLength: 255}
  responses:
    Problem:
      description: RFC 9457. 429 and 503 have a `Retry-After` header.
      content: {application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}}
  schemas:
    Username:
      type: string
      minLength: 2
      maxLength: 32
      description: Letters of any script, digits, `_`, `.` or `-`, with at least one letter. Comparison ignores case and character width.
    NewPassword:
      type: string
      minLength: 8
      maxLength: 256
      description: Must not be a common password or one of the user's identifiers.
    Profile:
      type: object
      required: [id, username, nickname, bio, avatarUrl, gender, publicAttributes, createdAt]
      properties:
        id: {type: string}
        username: {type: string}
        nickname: {type: [string, 'null']}
        bio: {type: [string, 'null']}
        avatarUrl: {type: [string, 'null']}
        gender: {type: [string, 'null']}
        publicAttributes: {type: object}
        createdAt: {type: string, format: date-time}
    Account:
      allOf:
        - {$ref: '#/components/schemas/Profile'}
        - type: object
          required: [email, phone, birthDate, discoverableByEmail, discoverableByPhone, privateConnections, version]
          properties:
            email: {type: [string, 'null']}
            phone: {type: [string, 'null']}
            birthDate: {type: [string, 'null']}
            discoverableByEmail: {type: boolean}
            discoverableByPhone: {type: boolean}
            privateConnections: {type: boolean}
            version: {type: integer}
    OperatorAccount:
      allOf:
        - {$ref: '#/components/schemas/Account'}
        - type: object
          required: [externalId, disabled]
          properties:
            externalId: {type: [string, 'null']}
            disabled: {type: boolean}
            emailVerified: {type: boolean}
            phoneVerified: {type: boolean}
    ExportedRow:
      type: object
      additionalProperties: true
      description: An exported row, whose fields depend on `kind`. A user row is an OperatorAccount with `passwordHash`.
      properties:
        usernameKey:
          type: string
          description: Users only. The key under which the username is unique, present only if folding the Turkish forms of `i` changed it. Keep it in the row when you import it.
    Login:
      type: object
      required: [token, expiresAt, user]
      properties:
        token: {type: string}
        expiresAt: {type: string, format: date-time}
        user: {$ref: '#/components/schemas/Account'}
    Entries:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items:
            type: object
            required: [user, since]
            properties: {user: {$ref: '#/components/schemas/Profile'}, since: {type: string, format: date-time}}
        next: {type: [string, 'null']}
    Post:
      type: object
      required: [id, authorId, title, content, createdAt, updatedAt, version]
      properties:
        id: {type: string}
        authorId: {type: string}
        title: {type: [string, 'null']}
        content: {type: string}
        createdAt: {type: string, format: date-time}
        updatedAt: {type: string, format: date-time}
        version: {type: integer}
    Posts:
      type: object
      required: [items, next]
      properties: {items: {type: array, items: {$ref: '#/components/schemas/Post'}}, next: {type: [string, 'null']}}
    Status: {type: string, enum: [placed, paid, shipped, completed, cancelled]}
    Order:
      type: object
      required: [id, buyerId, sellerId, amount, currency, detail, status, createdAt, version]
      properties:
        id: {type: string}
        buyerId: {type: string}
        sellerId: {type: string}
        amount: {type: integer}
        currency: {type: string}
        detail: {}
        status: {$ref: '#/components/schemas/Status'}
        createdAt: {type: string, format: date-time}
        version: {type: integer}
    Progress:
      type: object
      required: [checked, findings, next]
      properties:
        checked: {type: integer}
        findings:
          type: array
          items:
            type: object
            required: [copy, key, fault, repaired]
            properties:
              copy: {type: string}
              key: {type: string}
              fault: {type: string, enum: [missing, extra, wrong]}
              repaired: {type: boolean}
        next: {type: [string, 'null']}
    Problem:
      type: object
      required: [title, status, code, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        code:
          type: string
          enum:
            - malformed_json
            - invalid_cursor
            - unauthenticated
            - invalid_credentials
            - forbidden
            - foreign_origin
            - wrong_password
            - private_connections
            - account_disabled
            - not_found
            - username_taken
            - email_taken
            - phone_taken
            - external_id_taken
            - limit_reached
            - idempotency_key_reused
            - wrong_status_step
            - stale_version
            - too_large
            - invalid_fields
            - rate_limited
            - internal_error
            - search_disabled
            - unavailable
        detail: {type: string}
        errors:
          type: array
          items:
            type: object
            required: [field, message]
            properties: {field: {type: string}, message: {type: string}}
