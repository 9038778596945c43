import "./shell/base.css";
import { Api } from "./api";
import { showApp } from "./shell/app";
import { takeToken } from "./shell/sign_in";

void showApp(new Api(takeToken()));
