//! The routes that `ctx` lists are those that real frameworks report of the same code.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::runners::Project;

/// `GET /users/*` for `GET /users/<int:id>/`, however a framework spells a parameter.
fn plain(route: &str) -> String {
    let (method, path) = route.split_once(' ').unwrap();
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    let segments = segments.map(|segment| match segment.contains([':', '<', '{']) {
        true => "*",
        false => segment,
    });
    format!("{method} /{}", Vec::from_iter(segments).join("/"))
}

/// `print` is a command that prints each route as `METHOD PATH`, with `http` for any method.
#[track_caller]
fn check(fixture: &str, print: &str) {
    let project = Project::new(fixture);
    let printed = project.run(print);
    assert_eq!(printed.status, Some(0), "{printed:?}");
    let theirs = BTreeSet::from_iter(printed.stdout.lines().map(plain));
    assert!(theirs.len() > 2, "{printed:?}");

    let listed = project.run("ctx --json trace --list --all").stdout;
    let listed: Value = serde_json::from_str(&listed).unwrap();
    let mut ours = BTreeSet::new();
    for item in listed["evidence"].as_array().unwrap() {
        let deed = item["remark"].as_str().unwrap().split(';').next().unwrap();
        let (methods, path) = deed["handles ".len()..].split_once(' ').unwrap();
        let methods = methods.split('|');
        ours.extend(methods.map(|method| plain(&format!("{method} {path}"))));
    }
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs the web frameworks"]
fn flask() {
    check(
        "//- app.py
from flask import Blueprint, Flask
app = Flask(__name__, static_folder=None)
api = Blueprint('api', __name__, url_prefix='/api')
carts = Blueprint('carts', __name__)
@app.get('/health')
def health(): pass
@api.route('/users/<int:id>', methods=['GET', 'DELETE'])
def user(id): pass
@carts.post('/<id>/pay')
def pay(id): pass
def about(): pass
app.add_url_rule('/about', view_func=about, methods=['GET'])
api.register_blueprint(carts, url_prefix='/carts')
app.register_blueprint(api)
",
        "python -c \"from app import app
for rule in app.url_map.iter_rules():
    for method in rule.methods - {'HEAD', 'OPTIONS'}: print(method, rule)\"",
    );
}

#[test]
#[ignore = "needs the web frameworks"]
fn fastapi() {
    check(
        "//- app.py
from fastapi import APIRouter, FastAPI
import items
app = FastAPI()
v1 = APIRouter(prefix='/v1')
v1.include_router(items.router, prefix='/shop')
app.include_router(v1, prefix='/api')
@app.api_route('/ping', methods=['POST'])
def ping(): pass
//- items.py
from fastapi import APIRouter
router = APIRouter(prefix='/items')
@router.get('')
def every(): pass
@router.patch('/{id}')
def change(id: int): pass
",
        "python -c \"from app import app
for path, methods in app.openapi()['paths'].items():
    for method in methods: print(method.upper(), path)\"",
    );
}

#[test]
#[ignore = "needs the web frameworks"]
fn django_and_its_rest_framework() {
    check(
        "//- urls.py
from django.urls import include, path
from rest_framework import routers, viewsets
from rest_framework.decorators import action
class Users(viewsets.ViewSet):
    def list(self, request): pass
    def destroy(self, request, pk): pass
    @action(detail=True, methods=['post'])
    def set_password(self, request, pk): pass
    @action(detail=False, url_path='new-ones')
    def recent(self, request): pass
api = routers.SimpleRouter(use_regex_path=False)
api.register('users', Users, basename='user')
urlpatterns = [path('api/', include(api.urls)), path('blog/', include('posts'))]
//- posts.py
from django.urls import path
def post(request, year): pass
urlpatterns = [path('<int:year>/', post)]
",
        "python -c \"import django.conf
django.conf.settings.configure()
django.setup()
import urls
for outer in urls.urlpatterns:
    for inner in outer.url_patterns:
        for method in getattr(inner.callback, 'actions', None) or ['']:
            print(method.upper() or 'http', f'{outer.pattern}{inner.pattern}')\"",
    );
}

#[test]
#[ignore = "needs the web frameworks"]
fn koa() {
    check(
        "//- app.mjs
import Router from '@koa/router';
export const router = new Router({ prefix: '/api' });
const posts = new Router();
posts.get('/', () => {});
posts.delete('/:id', () => {});
router.use('/forums/:forum/posts', posts.routes());
router.post('/login', () => {}).put('/me', () => {});
",
        "node --input-type=module -e \"import { router } from './app.mjs';
for (const { methods, path } of router.stack)
  for (const method of methods) if (method != 'HEAD') console.log(method, path)\"",
    );
}

#[test]
#[ignore = "needs the web frameworks"]
fn fastify() {
    check(
        "//- app.mjs
import Fastify from 'fastify';
export const app = Fastify({ exposeHeadRoutes: false });
async function users(app) {
  app.get('/:id', async () => {});
  app.route({ method: ['PUT', 'PATCH'], url: '/:id/name', handler: async () => {} });
}
async function api(app) {
  app.post('/login', { schema: {} }, async () => {});
  app.register(users, { prefix: '/users' });
}
app.register(api, { prefix: '/api' });
",
        "node --input-type=module -e \"import { app } from './app.mjs';
app.addHook('onRoute', ({ method, url }) => [method].flat().forEach((it) => console.log(it, url)));
await app.ready()\"",
    );
}

#[test]
#[ignore = "needs the web frameworks"]
fn hono() {
    check(
        "//- app.mjs
import { Hono } from 'hono';
const books = new Hono().get('/', () => {}).delete('/:id', () => {});
export const app = new Hono().basePath('/api');
app.route('/books', books);
app.on(['PUT', 'POST'], '/cart', () => {});
",
        "node --input-type=module -e \"import { app } from './app.mjs';
for (const { method, path } of app.routes) console.log(method, path)\"",
    );
}
