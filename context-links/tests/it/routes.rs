//! Each framework's routes, as its own guide to routing describes them.

use context_core::Confidence;
use context_links::{Links, Side};
use context_resolve::Resolver;
use context_test_utils::Project;

/// Each line of `table` is a request and what takes it: a handler's name, a line for a handler
/// with none, or `-`. A `?` before it says that the route is a guess.
#[track_caller]
pub fn check(fixture: &str, table: &str) {
    let project = Project::new(fixture);
    let resolver = Resolver::new(&project);
    let links = Links::new(&resolver);
    let answer = |line: &str| {
        let words = Vec::from_iter(line.split_whitespace());
        let mut routes = links.at_url(Some(words[0]), words[1]);
        routes.retain(|route| route.side == Side::Handles);
        let names = Vec::from_iter(routes.iter().map(|route| {
            let doubt = if route.confidence == Confidence::Inferred {
                "?"
            } else {
                ""
            };
            let handler = links.handlers_of(route).pop();
            let name = handler.map_or(route.line.to_string(), |it| it.qualified_name());
            format!("{doubt}{name}")
        }));
        let names = if names.is_empty() {
            "-".to_owned()
        } else {
            names.join(" ")
        };
        format!("{} {} {names}", words[0], words[1])
    };
    let actual = Vec::from_iter(table.trim().lines().map(answer)).join("\n");
    assert!(actual == table.trim(), "got\n{actual}");
}

/// The labels of all the routes.
fn listed(fixture: &str) -> Vec<String> {
    let project = Project::new(fixture);
    let endpoints = Links::new(&Resolver::new(&project)).endpoints().into_iter();
    let routes = endpoints.filter(|each| each.side == Side::Handles);
    routes.map(|each| each.label()).collect()
}

#[test]
fn aspnet_inherits_replaces_and_overrides_templates() {
    let fixture = r#"
//- Base.cs
[Route("api/[controller]")]
public abstract class ApiBase {}
//- Orders.cs
public class OrdersController : ApiBase {
  [HttpGet("{id:int}")] public void Get(int id) {}
  [HttpPost] public void Create() {}
  [HttpGet("/status")] public void Status() {}
  [HttpGet("~/authors/{id}/orders")] public void ByAuthor() {}
}
//- Reels.cs
[Route("[controller]/[action]")]
public class ReelsController {
  [HttpGet] public void ListAsync() {}
  [HttpGet("{id}")] public void Edit() {}
  [Route("/any")] public void Any() {}
}
"#;
    let routes = [
        "GET /api/Orders/{id:int}",
        "POST /api/Orders",
        "GET /status",
        "GET /authors/{id}/orders",
        "GET /Reels/List",
        "GET /Reels/Edit/{id}",
        "http /any",
    ];
    assert_eq!(listed(fixture), routes);
}

#[test]
fn own_annotations_stand_for_those_that_they_wrap() {
    let fixture = r#"
//- PutByIdAttribute.cs
public class PutByIdAttribute : HttpPutAttribute {
  public PutByIdAttribute() : base("{id:int?}") {}
}
public class ResourceAttribute : Attribute, IRouteTemplateProvider {}
//- Kites.cs
[Resource]
public class KitesController { [PutById] public void Update() {} }
//- AdminApi.java
@Retention(RUNTIME) @RequestMapping("/admin")
@interface AdminApi {}
//- Users.java
@AdminApi
class Users { @GetMapping("/users") void list() {} }
"#;
    assert_eq!(
        listed(fixture),
        ["PUT /Kites/{id:int?}", "GET /admin/users"]
    );
}

#[test]
fn an_optional_segment_may_be_left_out() {
    check(
        r#"
//- routes/web.php
<?php
Route::get('/user/{name?}', fn () => 1);
//- app.js
const app = express()
app.get('/old/:id?', function old() {})
app.get('/opt{/:id}', () => {})
//- config/routes.rb
scope "(:locale)" do
  get "albums(/:id)", to: "albums#show"
end
//- app/controllers/albums_controller.rb
class AlbumsController
  def show; end
end
"#,
        "
GET /user 2
GET /user/ann 2
GET /old 2
GET /opt 3
GET /opt/7 3
GET /albums AlbumsController.show
GET /fr/albums/7 AlbumsController.show
",
    );
}

#[test]
fn a_file_is_the_route_that_its_path_spells() {
    let default = "export default function handle() {}";
    let get = "export function GET() {}";
    let fixture = format!(
        "//- package.json
//- pages/api/search/indexes.ts\n{default}
//- pages/api/index-stats.ts\n{default}
//- pages/api/pages/list.ts\n{default}
//- pages/api/boats/index.ts\n{default}
//- app/api/app/settings/route.ts\n{get}
//- app/api/_private/route.ts\n{get}
//- src/pages/api/tides/[port].ts\n{get}
//- src/pages/feed.xml.ts\n{get}"
    );
    let routes = [
        "GET /api/app/settings",
        "http /api/boats",
        "http /api/index-stats",
        "http /api/pages/list",
        "http /api/search/indexes",
        "GET /api/tides/[port]",
        "GET /feed.xml",
    ];
    assert_eq!(listed(&fixture), routes);
}

#[test]
fn nestjs_puts_versions_and_modules_before_a_controller() {
    let fixture = "
//- main.ts
app.setGlobalPrefix('api')
app.enableVersioning({ type: VersioningType.URI, defaultVersion: '1' })
//- cats.ts
@Controller({ path: 'cats', version: '2' })
class Cats {
  @Get('all') all() {}
  @Version('3') @Sse('feed') feed() {}
}
@Controller()
class Vans { @Get() list() {} }
@Module({ controllers: [Vans] })
class VansModule {}
RouterModule.register([{ path: 'fleet', children: [{ path: 'vans', module: VansModule }] }])
";
    assert_eq!(
        listed(fixture),
        [
            "GET /api/v2/cats/all",
            "GET /api/v3/cats/feed",
            "GET /api/v1/fleet/vans"
        ]
    );
}

#[test]
fn laravel_has_api_shallow_and_singleton_resources() {
    let methods = "function index() {} function create() {} function show() {}";
    let fixture = format!(
        "//- routes/web.php
<?php
Route::apiResource('photos', Photos::class);
Route::resource('photos.comments', Photos::class)->shallow()->except('create');
Route::singleton('profile', Profile::class);
//- Photos.php
<?php class Photos {{ {methods} }}
//- Profile.php
<?php class Profile {{ function show() {{}} }}"
    );
    let routes = [
        "GET /photos",
        "GET /photos/:id",
        "GET /photos/:id/comments",
        "GET /comments/:id",
        "GET /profile",
    ];
    assert_eq!(listed(&fixture), routes);
}

#[test]
fn rails_has_shallow_and_listed_resources_a_root_and_shorthands() {
    let controller = |name: &str| {
        format!(
            "//- app/controllers/{}_controller.rb\nclass {name}Controller\n  def index; end\n  def show; end\n  def daily; end\nend\n",
            name.to_lowercase()
        )
    };
    let routes = r#"//- config/routes.rb
root "photos#index"
resources :photos, :books, only: :index
resources :books, only: [], shallow: true do
  resources :notes
end
get "reports/daily"
"#;
    let fixture = routes.to_owned()
        + &["Photos", "Books", "Notes", "Reports"]
            .map(controller)
            .concat();
    check(
        &fixture,
        "GET / PhotosController.index\nGET /reports/daily ReportsController.daily",
    );
    let routes = [
        "GET /",
        "GET /photos",
        "GET /books",
        "GET /books/:id/notes",
        "GET /notes/:id",
        "GET /reports/daily",
    ];
    assert_eq!(listed(&fixture), routes);
}

#[test]
fn django_takes_any_router_mapped_actions_and_nested_includes() {
    check(
        r#"
//- shop/views.py
class Users(ViewSet):
    def list(self, request): pass
    @action(detail=True, methods=["post"])
    def set_password(self, request): pass
    @set_password.mapping.delete
    def clear_password(self, request): pass
def pay(request): pass
//- shop/urls.py
from shop.views import Users, pay
api = DefaultRouter()
api.register("users", Users, basename="user")
urlpatterns = [
    path("api/", include(api.urls)),
    path("people/", Users.as_view({"get": "list"})),
    path("bills/", view=include(([path("pay/<int:pk>/", pay)], "bills"))),
]
"#,
        "
GET /api/users/ Users.list
DELETE /api/users/7/set_password/ Users.clear_password
GET /people/ Users.list
POST /bills/pay/7/ pay
",
    );
}

#[test]
fn express_mounts_several_routers_at_several_paths_and_koa_needs_no_slash() {
    let fixture = "
//- app.js
const app = express(), one = express.Router(), two = express.Router(), three = express.Router()
one.get('/one', () => {})
two.get('/two', () => {})
three.get('/three', () => {})
app.use('/api', one, two)
app.use(['/v1', '/v2'], three)
//- notes.js
import Router from 'koa-router'
const router = new Router()
router.post('notes.archive', auth(), async (ctx) => {})
//- notes.test.js
import { buildUser } from './support'
server.post('/api/one', await buildUser())
//- support.js
export function buildUser() {}
";
    let routes = [
        "GET /api/one",
        "GET /api/two",
        "GET /v1/three",
        "GET /v2/three",
        "POST /notes.archive",
    ];
    assert_eq!(listed(fixture), routes);
}

#[test]
fn spring_has_functional_routes_and_mappings_on_interfaces() {
    check(
        r#"
//- Pets.java
@RequestMapping("/pets")
interface PetsApi { @GetMapping("/all") void all(); }
class Pets implements PetsApi { public void all() {} }
//- Routes.java
class Routes {
  RouterFunction<ServerResponse> routes() {
    return route().path("/vets", b -> b
        .GET("/{id}", accept(JSON), this::one)
        .POST("", this::add)).build();
  }
  RouterFunction<ServerResponse> more() { return route(GET("/visits"), this::visits); }
  void one() {}
  void add() {}
  void visits() {}
}
"#,
        "
GET /pets/all Pets.all
GET /vets/7 Routes.one
POST /vets Routes.add
GET /visits Routes.visits
",
    );
}

#[test]
fn a_go_handler_is_found_behind_a_helper_and_a_named_type() {
    check(
        r#"
//- go.mod
module shop
//- server.go
package shop
type Handler func(w http.ResponseWriter) error
func ping() {}
func renderCart() Handler { return nil }
func add(mux *http.ServeMux, path string, run func()) {
	mux.HandleFunc("/"+path, func(w http.ResponseWriter, r *http.Request) { run() })
}
func routes(mux *http.ServeMux) {
	wrap := errors()
	add(mux, "ping", ping)
	mux.Handle(path.Join("/shop", "cart"), wrap(renderCart()))
}
"#,
        "GET /ping ping\nGET /shop/cart renderCart",
    );
}

#[test]
fn gorilla_takes_a_path_before_its_handler() {
    let fixture = r#"
//- go.mod
module shop
//- main.go
package main
import "github.com/gorilla/mux"
func routes(r *mux.Router) {
	project := r.PathPrefix("/project/{id}").Subrouter()
	project.Path("/keys").HandlerFunc(listKeys).Methods("GET")
	project.Path("/keys").HandlerFunc(addKey).Methods("POST")
}
func listKeys() {}
func addKey() {}
"#;
    check(
        fixture,
        "GET /project/1/keys listKeys\nPOST /project/1/keys addKey",
    );
}
