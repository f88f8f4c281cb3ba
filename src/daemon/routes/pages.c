/* Serves the explorer's embedded files, with an ETag and a strict content security policy. */
#include "daemon/routes/pages.h"

#include "base/embedded.h"
#include "daemon/http/caching.h"
#include "daemon/http/reply.h"
#include "daemon/service/request.h"

#include <stdio.h>
#include <zlib.h>

/* Requiring Trusted Types, and allowing no policy for them, makes the browser refuse to parse any
 * string as markup. 'wasm-unsafe-eval' allows WebAssembly, and no eval of JavaScript. */
static const char security_policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "
    "'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'";

/* NULL for a kind of file that is not served. */
static const char *content_type_of(const char *path)
{
    static const struct {
        const char *extension, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".json", "application/json"},
        {".svg", "image/svg+xml"},
    };
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < COUNT_OF(types); i++)
        if (strcmp(extension, types[i].extension) == 0)
            return types[i].type;
    return NULL;
}

static void send_file(api_request *request, const embedded_file *file, const char *type)
{
    snprintf(request->etag, sizeof request->etag, "\"%zx-%lx\"", file->size,
             crc32_z(0, (const Bytef *)file->bytes, file->size));
    request->http.etag = request->etag;
    bool is_cached = etag_is_listed(request->http.headers.if_none_match, request->etag);

    reply_head head = {.status = is_cached ? MHD_HTTP_NOT_MODIFIED : MHD_HTTP_OK};
    head_add(&head, "Content-Type", type);
    head_add(&head, "Content-Security-Policy", security_policy);
    head_add(&head, "X-Content-Type-Options", "nosniff");
    reply_send(&request->http, &head, file->bytes, file->size);
}

void serve_page(exchange *http)
{
    api_request *request = request_of(http);
    char path[128];
    bool names_file = starts_with(request->http.path, "/web/");
    snprintf(path, sizeof path, "src%.100s", names_file ? request->http.path : "/web/index.html");
    const embedded_file *file = embedded_find(path);
    const char *type = content_type_of(path);
    if (file && type) {
        send_file(request, file, type);
        return;
    }
    problem_set(request->http.error, PROBLEM_NOT_FOUND, NULL,
                "nothing is at %.200s; the explorer is at /", request->http.path);
    reply_problem(&request->http);
}
