from tests.live.nginx import needs_nginx, running_nginx

SERVER = """server {
    listen 127.0.0.1:%d;
    location /games/ {
        proxy_pass %s/;
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection $http_connection;
    }
    location / { return 404; }
}"""


@needs_nginx
def test_links_survive_a_refresh_behind_nginx_under_a_prefix(visit, daemon, rival, tmp_path):
    with running_nginx(tmp_path, lambda port: SERVER % (port, daemon.url)) as port:
        site = f"http://127.0.0.1:{port}/games/"
        ann = visit("ann", site)
        link = ann.create_room("Gomoku")
        assert link == f"{site}room/{link[-6:]}"
        rival.send(joinRoom={"code": link[-6:]})
        ann.page.reload()
        ann.resign()
        ann.link("Review").click()
        ann.page.reload()
        ann.reads("bob won.")
        ann.page.goto(f"{site}watch/{link[-6:]}")
        ann.sees("Defeat")
        ann.page.close()
